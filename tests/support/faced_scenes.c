#include "testing.h"

uint32_t add_face(Scene *scene, uint32_t a, uint32_t b, uint32_t c, FaceStyle style)
{
    uint32_t face = scene_add_face(scene, (uint32_t[]){a, b, c}, 0, style, NULL);
    assert_int_not_equal(face, NO_INDEX);
    return face;
}

// A new node for a face on the side from a to b. One in four makes that face degenerate.
static uint32_t add_apex(Scene *scene, Random *random, uint32_t a, uint32_t b)
{
    NodeData from = scene->nodes[a].data, to = scene->nodes[b].data;
    Vec3 on_line = vec3_mix(from.position, to.position, random_between(random, -0.5, 1.5));
    double radius = random_between(random, 0.01, 0.08);
    switch (random_below(random, 16)) {
    case 0:
        return add_node(scene, on_line, radius);
    case 1:
        return add_node(scene, from.position, random_below(random, 2) ? radius : from.style.radius);
    case 2: // A sliver.
        return add_node(scene, vec3_add(on_line, random_point(random, pow(10, random_between(random, -12, -2)))),
                        from.style.radius);
    case 3: // Too steep to have flats.
        return add_node(scene, vec3_add(on_line, random_point(random, 0.05)), 0.2);
    default:
        return add_node(scene, vec3_add(on_line, random_point(random, 0.5)), radius);
    }
}

// On a segment, on another face's side, or between any nodes.
static void add_random_face(Scene *scene, Random *random)
{
    uint32_t nodes[3] = {random_below(random, scene->node_slots), random_below(random, scene->node_slots)};
    FaceStyle style = {.group = (uint16_t)random_below(random, scene->settings.group_count)};
    uint32_t choice = random_below(random, 8);
    if (choice < 4 && scene->face_slots > 0) {
        const Face *other = &scene->faces[random_below(random, scene->face_slots)];
        nodes[0] = other->nodes[choice % 3];
        nodes[1] = other->nodes[(choice + 1) % 3];
        style = other->style;
    } else if (choice < 7 && scene->segment_slots > 0) {
        const Segment *segment = &scene->segments[random_below(random, scene->segment_slots)];
        nodes[0] = segment->nodes[1];
        nodes[1] = segment->nodes[0];
        style.group = random_below(random, 4) ? segment->style.group : style.group;
    }
    nodes[2] =
        random_below(random, 5) ? add_apex(scene, random, nodes[0], nodes[1]) : random_below(random, scene->node_slots);
    if (random_below(random, 4) == 0) {
        double thin = random_between(random, 0.004, 0.04);
        style = (FaceStyle){{thin, thin, random_below(random, 2) ? thin : 0.06}, style.group, true};
    }
    if (nodes[0] != nodes[1] && nodes[1] != nodes[2] && nodes[2] != nodes[0] &&
        scene_find_face(scene, nodes) == NO_INDEX)
        add_face(scene, nodes[0], nodes[1], nodes[2], style);
}

// A spot, a stripe and a patch, anywhere but first in the order.
static void add_random_paint(Scene *scene, Random *random, char letter)
{
    SceneGroup group = {.blend = random_below(random, 2) * 0.08,
                        .soft = random_below(random, 2) * random_between(random, 0.02, 0.2),
                        .color = random_below(random, 0x1000000),
                        .finish = (Finish)random_below(random, 4),
                        .op = GROUP_PAINT,
                        .has_blend = true,
                        .has_color = true};
    assert_true(scene_store_text(scene, (char[]){'p', letter}, 2, &group.name));
    uint16_t slot = (uint16_t)scene_add_group(scene, group, NULL), *order = scene->settings.group_order;
    for (uint32_t place = scene->settings.group_count - 1; place > 1 && random_below(random, 2); place--) {
        order[place] = order[place - 1];
        order[place - 1] = slot;
    }
    uint32_t first = scene->node_slots;
    for (int i = 0; i < 5; i++) {
        Vec3 near = scene->nodes[random_below(random, first)].data.position;
        uint32_t node = add_node(scene, vec3_add(near, random_point(random, 0.1)), random_between(random, 0.05, 0.25));
        NodeData data = scene->nodes[node].data;
        data.style.group = slot;
        scene_set_node(scene, node, data);
    }
    scene_set_segment_style(scene, add_segment(scene, first + 1, first + 2), (SegmentStyle){.group = slot});
    add_face(scene, first + 2, first + 3, first + 4, (FaceStyle){{0.04, 0.05, 0.08}, slot, true});
}

Scene *random_faced_scene(Random *random, uint32_t node_count)
{
    Scene *scene = random_below(random, 4) ? random_grouped_scene(random, node_count)
                                           : random_scene(random, node_count, 0.07 * random_below(random, 3));
    for (uint32_t i = 0; i < 2 + node_count / 2; i++)
        add_random_face(scene, random);
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        NodeData data = scene->nodes[node].data;
        data.style.has_color = random_below(random, 4) == 0;
        data.style.color = data.style.has_color ? random_below(random, 0x1000000) : 0;
        scene_set_node(scene, node, data);
    }
    for (uint32_t count = random_below(random, 3); count > 0; count--)
        add_random_paint(scene, random, (char)('0' + count));
    return scene;
}

Scene *sheet_scene(uint32_t columns, uint32_t rows, double radius, double blend)
{
    Scene *scene = scene_create();
    scene->settings.blend = blend;
    for (uint32_t y = 0; y <= rows; y++)
        for (uint32_t x = 0; x <= columns; x++)
            add_node(scene, (Vec3){x, y, 0}, radius);
    for (uint32_t y = 0; y < rows; y++) {
        for (uint32_t x = 0; x < columns; x++) {
            uint32_t low = y * (columns + 1) + x, high = low + columns + 1;
            add_face(scene, low, low + 1, high + 1, (FaceStyle){0});
            add_face(scene, low, high + 1, high, (FaceStyle){0});
        }
    }
    return scene;
}
