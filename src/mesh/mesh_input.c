#include "mesh/mesh_input.h"

#include "scene/measure.h"

#include <stdlib.h>

enum { RADIUS_SAMPLES = 512 };

typedef struct {
    MeshInput *input;
    Box nodes, solids;            // the latter is about the input's centre
    double radii[RADIUS_SAMPLES]; // every `stride`th of those above 0
    uint32_t sampled, seen, stride;
} Bounds;

static void add_ball(Bounds *bounds, uint32_t node, double radius)
{
    MeshInput *input = bounds->input;
    Vec3 position = input->scene->nodes[node].data.position;
    input->is_thickened = input->is_thickened || max_of(radius, input->default_radius) < input->min_radius;
    radius = max_of(radius, input->min_radius);
    bounds->nodes = box_union(bounds->nodes, box_of_sphere(position, 0));
    input->has_zero_radius = input->has_zero_radius || radius == 0;
    if (radius > 0)
        input->least_radius = min_of(input->least_radius, radius);
    if (radius > 0 && bounds->seen++ % bounds->stride == 0 && bounds->sampled < RADIUS_SAMPLES)
        bounds->radii[bounds->sampled++] = radius;
    bounds->solids = box_union(bounds->solids, box_of_sphere(vec3_sub(position, input->center), radius));
}

static void measure_parts(MeshInput *input, Bounds *bounds)
{
    const Scene *scene = input->scene;
    uint32_t most = scene->node_count + 2 * scene->segment_count + 3 * scene->face_count;
    *bounds = (Bounds){input, box_empty(), box_empty(), .stride = most / RADIUS_SAMPLES | 1};
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (is_solid_lone_node(scene, node))
            add_ball(bounds, node, scene->nodes[node].data.style.radius);
    for (uint32_t segment = 0; segment < scene->segment_slots; segment++)
        for (int end = 0; end < 2 && segment_is_solid(scene, segment); end++)
            add_ball(bounds, scene->segments[segment].nodes[end], scene_segment_radius(scene, segment, end));
    for (uint32_t face = 0; face < scene->face_slots; face++)
        for (int corner = 0; corner < 3 && face_is_solid(scene, face); corner++)
            add_ball(bounds, scene->faces[face].nodes[corner], scene_face_radius(scene, face, corner));
}

static int compare_radii(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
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
                       .least_radius = INFINITY};
    // Far from the origin a radius added to a position would be lost, so the centre is found first.
    Bounds bounds;
    measure_parts(&input, &bounds);
    input.center = box_center(bounds.nodes);
    measure_parts(&input, &bounds);
    input.longest_side = vec3_largest(box_size(bounds.solids));
    input.solids = bounds.solids;
    input.swell = greatest_blend_reach(scene);
    qsort(bounds.radii, bounds.sampled, sizeof *bounds.radii, compare_radii);
    input.usual_radius = bounds.sampled > 0 ? bounds.radii[bounds.sampled / 8] : 0;
    return input;
}
