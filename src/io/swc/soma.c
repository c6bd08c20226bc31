#include "soma.h"

enum { TYPE_SOMA = 1 };

static bool is_soma(const NodeData *node)
{
    return node->has_type && node->type == TYPE_SOMA;
}

bool soma_find_sides(const Scene *scene, uint32_t root, uint32_t sides[2])
{
    const NodeData *center = &scene->nodes[root].data;
    size_t count = 0;
    for (uint32_t s = scene->nodes[root].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, root)) {
        uint32_t child = scene_other_end(scene, s, root);
        if (is_soma(&scene->nodes[child].data) && count++ < 2)
            sides[count - 1] = child;
    }
    if (!is_soma(center) || count != 2)
        return false;
    const NodeData *a = &scene->nodes[sides[0]].data, *b = &scene->nodes[sides[1]].data;
    double slack = 0.05 * center->radius; // Coordinates are often rounded to two places.
    return vec3_distance(vec3_mix(a->position, b->position, 0.5), center->position) < slack &&
           fabs(vec3_distance(a->position, b->position) / 2 - center->radius) < slack &&
           fabs(a->radius - center->radius) < slack && fabs(b->radius - center->radius) < slack;
}
