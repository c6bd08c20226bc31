#include "testing.h"

#include "geom/capsule.h"

static double weight(double distance, double k)
{
    return k > 0 ? pow(fmax(0, 1 - distance / k), 3) : 0;
}

static double group_field(const Scene *scene, uint32_t slot, Vec3 p)
{
    double k = scene_group_blend(scene, slot), hard = INFINITY, sum = 0;
    for (uint32_t s = 0; s < scene->segment_slots; s++) {
        const Segment *segment = &scene->segments[s];
        if (!segment->alive || segment->style.group != slot)
            continue;
        Capsule capsule = {scene->nodes[segment->nodes[0]].data.position, scene->nodes[segment->nodes[1]].data.position,
                           scene_segment_radius(scene, s, 0), scene_segment_radius(scene, s, 1)};
        hard = fmin(hard, capsule_distance(p, &capsule));
        sum += weight(capsule_distance(p, &capsule), k);
    }
    for (uint32_t n = 0; n < scene->node_slots; n++) {
        const Node *node = &scene->nodes[n];
        double from_node = vec3_distance(p, node->data.position), heaviest = 0;
        if (node->alive && node->degree == 0 && node->data.style.group == slot) {
            hard = fmin(hard, from_node - node->data.style.radius);
            sum += weight(from_node - node->data.style.radius, k);
        }
        for (uint32_t s = node->first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, n)) {
            double end = weight(from_node - scene_segment_radius(scene, s, scene->segments[s].nodes[1] == n), k);
            if (scene->segments[s].style.group == slot) {
                sum -= fmin(end, heaviest);
                heaviest = fmax(end, heaviest);
            }
        }
    }
    return k == 0 || hard >= k ? hard : fmin(hard, k * (1 - cbrt(fmax(sum, 0))));
}

static double rounded_min(double a, double b, double s)
{
    double h = s > 0 ? fmax(0, 1 - fabs(a - b) / s) : 0;
    return fmin(a, b) - s * h * h / 4;
}

double defined_field(const Scene *scene, Vec3 p)
{
    double f = INFINITY;
    for (uint32_t place = 0; place < scene->settings.group_count; place++) {
        const SceneGroup *group = &scene->groups[scene->settings.group_order[place]];
        double g = group->hidden ? INFINITY : group_field(scene, scene->settings.group_order[place], p);
        f = group->op == GROUP_CUT ? -rounded_min(-f, g, group->soft) : rounded_min(f, g, group->soft);
    }
    for (uint32_t i = 0; i < scene->settings.plane_count; i++)
        f = fmax(f, vec3_dot(vec3_normalize(scene->settings.planes[i].normal), p) - scene->settings.planes[i].offset);
    return f;
}
