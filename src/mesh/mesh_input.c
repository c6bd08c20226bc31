#include "mesh/mesh_input.h"

#include "scene/measure.h"

typedef struct {
    MeshInput *input;
    Box nodes, solids; // the latter is about the input's centre
} Bounds;

static void add_ball(Bounds *bounds, uint32_t node, double radius)
{
    MeshInput *input = bounds->input;
    Vec3 position = input->scene->nodes[node].data.position;
    radius = max_of(radius, input->min_radius);
    bounds->nodes = box_union(bounds->nodes, box_of_sphere(position, 0));
    if (radius > 0)
        input->least_radius = min_of(input->least_radius, radius);
    bounds->solids = box_union(bounds->solids, box_of_sphere(vec3_sub(position, input->center), radius));
}

static void add_if_cut(MeshInput *input, uint32_t slot, double radius)
{
    const SceneGroup *group = &input->scene->groups[slot];
    radius = max_of(radius, input->default_radius);
    if (group->op != GROUP_CUT || group->hidden)
        return;
    input->is_carved = true;
    input->least_cut = radius > 0 ? min_of(input->least_cut, radius) : input->least_cut;
}

static Bounds measure_parts(MeshInput *input)
{
    const Scene *scene = input->scene;
    Bounds bounds = {input, box_empty(), box_empty()};
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        const Node *held = &scene->nodes[node];
        if (is_solid_lone_node(scene, node))
            add_ball(&bounds, node, held->data.style.radius);
        else if (node_is_lone(held))
            add_if_cut(input, held->data.style.group, held->data.style.radius);
    }
    for (uint32_t segment = 0; segment < scene->segment_slots; segment++) {
        const Segment *held = &scene->segments[segment];
        if (!held->alive)
            continue;
        double radii[2] = {scene_segment_radius(scene, segment, 0), scene_segment_radius(scene, segment, 1)};
        for (int end = 0; end < 2 && segment_is_solid(scene, segment); end++)
            add_ball(&bounds, held->nodes[end], radii[end]);
        add_if_cut(input, held->style.group, max_of(radii[0], radii[1]));
    }
    return bounds;
}

// How far blends and soft meetings can push the surface out from the capsules.
static double greatest_blend_reach(const Scene *scene)
{
    double blend = 0, soft = 0;
    for (const uint16_t *slot = scene->settings.group_order;
         slot < scene->settings.group_order + scene->settings.group_count; slot++) {
        if (!group_is_solid(scene, *slot))
            continue;
        blend = max_of(blend, scene_group_blend(scene, *slot));
        soft += 0.25 * scene->groups[*slot].soft;
    }
    return blend + soft;
}

MeshInput mesh_input_of(const Scene *scene, double min_radius)
{
    double default_radius = scene_has_radii(scene) ? 0 : scene_default_radius(scene);
    MeshInput input = {.scene = scene,
                       .default_radius = default_radius,
                       .min_radius = max_of(min_radius, default_radius),
                       .least_radius = INFINITY,
                       .least_cut = INFINITY,
                       .is_carved = scene->settings.plane_count > 0};
    // Far from the origin a radius added to a position would be lost, so the centre is found first.
    input.center = box_center(measure_parts(&input).nodes);
    Box box = measure_parts(&input).solids;
    input.size = box_size(box);
    input.longest_side = vec3_largest(input.size);
    input.reach = vec3_largest(vec3_max(box.high, vec3_scale(box.low, -1))) + greatest_blend_reach(scene);
    return input;
}
