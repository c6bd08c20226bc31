#include "testing.h"

static SceneGroup random_group(Random *random)
{
    return (SceneGroup){.blend = random_below(random, 3) * 0.06,
                        .soft = random_below(random, 2) * random_between(random, 0.01, 0.12),
                        .color = random_below(random, 0x1000000),
                        .finish = (Finish)random_below(random, 4),
                        .has_blend = random_below(random, 3) > 0,
                        .has_color = random_below(random, 2),
                        .op = random_below(random, 5) < 2 ? GROUP_CUT : GROUP_ADD,
                        .hidden = random_below(random, 12) == 0};
}

Scene *random_grouped_scene(Random *random, uint32_t node_count)
{
    Scene *scene = random_scene(random, node_count, 0.07 * random_below(random, 3));
    for (uint32_t count = 1 + random_below(random, 4); count > 0; count--) {
        SceneGroup group = random_group(random);
        assert_true(scene_store_text(scene, (char[]){'g', (char)('0' + count)}, 2, &group.name));
        assert_int_not_equal(scene_add_group(scene, group, NULL), NO_INDEX);
    }
    for (uint32_t s = 0; s < scene->segment_slots; s++) {
        SegmentStyle style = {{random_between(random, 0.02, 0.15), 0.08}, .has_radii = random_below(random, 4) == 0};
        style.group = (uint16_t)(random_below(random, 2) * random_below(random, scene->settings.group_count));
        if (scene->segments[s].alive)
            scene_set_segment_style(scene, s, style);
    }
    for (uint32_t slot = 1; slot < scene->settings.group_count;
         slot++) { // A fat sphere that is sure to meet something.
        Vec3 near = scene->nodes[random_below(random, node_count)].data.position;
        uint32_t node = add_node(scene, vec3_add(near, random_point(random, 0.15)), random_between(random, 0.1, 0.3));
        NodeData data = scene->nodes[node].data;
        data.style.group = (uint16_t)slot;
        scene_set_node(scene, node, data);
    }
    for (scene->settings.plane_count = 0; scene->settings.plane_count < 3 && random_below(random, 2);
         scene->settings.plane_count++)
        scene->settings.planes[scene->settings.plane_count] =
            (ScenePlane){random_point(random, 2), random_between(random, 0.3, 0.8)};
    return scene;
}

void transform_scene(Scene *scene, double scale, Vec3 shift)
{
    scene->settings.blend *= scale;
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        NodeData data = scene->nodes[node].data;
        data.position = vec3_step(shift, data.position, scale);
        data.style.radius *= scale;
        if (scene->nodes[node].alive)
            scene_set_node(scene, node, data);
    }
    for (uint32_t s = 0; s < scene->segment_slots; s++) {
        SegmentStyle style = scene->segments[s].style;
        style.radii[0] *= scale;
        style.radii[1] *= scale;
        if (scene->segments[s].alive)
            scene_set_segment_style(scene, s, style);
    }
    for (uint32_t f = 0; f < scene->face_slots; f++) {
        FaceStyle style = scene->faces[f].style;
        for (int corner = 0; corner < 3; corner++)
            style.radii[corner] *= scale;
        if (scene->faces[f].alive)
            scene_set_face_style(scene, f, style);
    }
    for (SceneGroup *group = scene->groups; group < scene->groups + scene->group_slots; group++) {
        group->blend *= scale;
        group->soft *= scale;
    }
    for (ScenePlane *plane = scene->settings.planes; plane < scene->settings.planes + scene->settings.plane_count;
         plane++)
        plane->offset = plane->offset * scale + vec3_dot(vec3_normalize(plane->normal), shift);
}
