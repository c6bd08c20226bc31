#include "scene/measure.h"

#include "base/containers/sort.h"

enum { SAMPLE_SIZE = 4095 };

Box scene_bounds(const Scene *scene)
{
    Box bounds = box_empty();
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (scene->nodes[node].alive)
            bounds = box_union(bounds, box_of_sphere(scene->nodes[node].data.position, 0));
    return bounds;
}

double scene_total_length(const Scene *scene)
{
    double total = 0;
    for (uint32_t s = 0; s < scene->segment_slots; s++) {
        const uint32_t *ends = scene->segments[s].nodes;
        if (scene->segments[s].alive)
            total += vec3_distance(scene->nodes[ends[0]].data.position, scene->nodes[ends[1]].data.position);
    }
    return total;
}

double scene_typical_radius(const Scene *scene)
{
    if (!scene_has_radii(scene))
        return scene_default_radius(scene);
    double sample[SAMPLE_SIZE] = {0};
    uint32_t total = scene->nodes_with_radius + scene->segments_with_radii + scene->faces_with_radii;
    uint32_t stride = (total + SAMPLE_SIZE - 1) / SAMPLE_SIZE, seen = 0;
    size_t count = 0;
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (scene->nodes[node].alive && scene->nodes[node].data.style.radius > 0 && seen++ % stride == 0)
            sample[count++] = scene->nodes[node].data.style.radius;
    for (const Segment *s = scene->segments;
         scene->segments_with_radii > 0 && s < scene->segments + scene->segment_slots; s++)
        if (s->alive && s->style.has_radii && seen++ % stride == 0)
            sample[count++] = max_of(s->style.radii[0], s->style.radii[1]);
    for (const Face *f = scene->faces; scene->faces_with_radii > 0 && f < scene->faces + scene->face_slots; f++)
        if (f->alive && f->style.has_radii && seen++ % stride == 0)
            sample[count++] = max_of(f->style.radii[0], max_of(f->style.radii[1], f->style.radii[2]));
    sort_doubles(sample, count);
    return sample[count / 2] > 0 ? sample[count / 2] : scene_default_radius(scene);
}

// Hidden groups do not count, or a drawing's long construction line would swell all that is shown. Nor does paint,
// which changes no surface.
static bool sets_default_radius(const Scene *scene, uint32_t slot)
{
    return !scene->groups[slot].hidden && scene->groups[slot].op != GROUP_PAINT;
}

double scene_default_radius(const Scene *scene)
{
    Box bounds = box_empty();
    double length = 0;
    for (uint32_t segment = 0; segment < scene->segment_slots; segment++) {
        const Segment *s = &scene->segments[segment];
        if (!s->alive || !sets_default_radius(scene, s->style.group))
            continue;
        Vec3 a = scene->nodes[s->nodes[0]].data.position, b = scene->nodes[s->nodes[1]].data.position;
        bounds = box_union(bounds, box_union(box_of_sphere(a, 0), box_of_sphere(b, 0)));
        length += vec3_distance(a, b);
    }
    for (uint32_t face = 0; face < scene->face_slots; face++) {
        const Face *f = &scene->faces[face];
        for (int corner = 0; corner < 3 && f->alive && sets_default_radius(scene, f->style.group); corner++)
            bounds = box_union(bounds, box_of_sphere(scene->nodes[f->nodes[corner]].data.position, 0));
    }
    for (uint32_t index = 0; index < scene->node_slots; index++) {
        const Node *node = &scene->nodes[index];
        if (node_is_lone(node) && sets_default_radius(scene, node->data.style.group))
            bounds = box_union(bounds, box_of_sphere(node->data.position, 0));
    }
    double diagonal = box_diagonal(bounds);
    if (diagonal == 0)
        return 0.1;
    // The more line is packed into the box, the thinner it must be to leave gaps: seen from the side, it should cover
    // about the same share of the picture. Loose points count as short lines.
    double line_length =
        max_of(length, 0.002 * diagonal * scene->node_count * (scene->segment_count + scene->face_count == 0));
    return diagonal * min_of(0.012, 0.03 * diagonal / max_of(line_length, diagonal));
}
