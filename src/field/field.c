#include "field.h"

#include "color.h"

typedef struct {
    double distance;
    uint32_t part;
} Nearest;

// A capsule is no nearer than its box, except from inside, where any depth is possible.
static void find_nearest(const Shape *shape, const TreeNode *node, Vec3 p, Nearest *nearest)
{
    if (box_is_empty(node->box) || box_distance(node->box, p) > max_of(nearest->distance, 0))
        return;
    if (node->left) {
        const TreeNode *children = &shape->tree.nodes[node->left];
        int first = box_distance(children[1].box, p) < box_distance(children[0].box, p);
        find_nearest(shape, &children[first], p, nearest);
        find_nearest(shape, &children[!first], p, nearest);
        return;
    }
    for (uint32_t i = node->first; i < node->first + node->count; i++) {
        const Part *part = &shape->parts[shape->tree.items[i]];
        double distance = part->alive ? capsule_distance(p, &part->capsule) : INFINITY;
        if (distance < nearest->distance)
            *nearest = (Nearest){distance, shape->tree.items[i]};
    }
}

static Nearest nearest_part(const Shape *shape, Vec3 p)
{
    Nearest nearest = {INFINITY, NO_INDEX};
    find_nearest(shape, shape->tree.nodes, p, &nearest);
    return nearest;
}

double field_at(const Shape *shape, Vec3 p)
{
    double hard = nearest_part(shape, p).distance, k = shape->blend, sum = 0;
    if (k == 0 || hard >= k)
        return hard;
    TreeWalk walk;
    tree_walk_start(&walk, &shape->tree, box_of_sphere(p, k));
    for (uint32_t index; tree_walk_next(&walk, &index);) {
        const Part *part = &shape->parts[index];
        if (part->alive)
            sum += blend_term(p, part, capsule_distance(p, &part->capsule), k);
    }
    return blend_field(hard, sum, k);
}

double field_among(const Shape *shape, const uint32_t *parts, size_t count, Vec3 p)
{
    double hard = INFINITY, k = shape->blend, sum = 0;
    for (size_t i = 0; i < count; i++) {
        const Part *part = &shape->parts[parts[i]];
        double distance = capsule_distance(p, &part->capsule);
        hard = min_of(hard, distance);
        if (k > 0 && distance < k)
            sum += blend_term(p, part, distance, k);
    }
    return blend_field(hard, sum, k);
}

// The blend's sum, with the direction in which it falls and the colours weighted as it weights the distances.
typedef struct {
    double weight;
    Vec3 fall, color;
} SurfaceSum;

static void add_surface(SurfaceSum *sum, double factor, CapsuleSample sample, Vec3 color, double k)
{
    double closeness = max_of(0, 1 - sample.distance / k), weight = factor * blend_weight(sample.distance, k);
    sum->weight += weight;
    sum->fall = vec3_step(sum->fall, sample.normal, factor * closeness * closeness);
    sum->color = vec3_step(sum->color, color, weight);
}

static CapsuleSample sphere_sample(Vec3 p, Vec3 center, double radius)
{
    return (CapsuleSample){vec3_distance(p, center) - radius, 0, vec3_normalize(vec3_sub(p, center))};
}

static SurfaceSum sum_surfaces(const Shape *shape, Vec3 p)
{
    SurfaceSum sum = {0};
    double k = shape->blend;
    TreeWalk walk;
    tree_walk_start(&walk, &shape->tree, box_of_sphere(p, k));
    for (uint32_t index; tree_walk_next(&walk, &index);) {
        const Part *part = &shape->parts[index];
        const Capsule *capsule = &part->capsule;
        CapsuleSample sample = capsule_sample(p, capsule);
        if (!part->alive || sample.distance >= k)
            continue;
        Vec3 color_a = color_to_linear(part->colors[0]), color_b = color_to_linear(part->colors[1]);
        add_surface(&sum, 1, sample, vec3_mix(color_a, color_b, sample.h), k);
        add_surface(&sum, -blend_share(part->degrees[0]), sphere_sample(p, capsule->a, capsule->ra), color_a, k);
        add_surface(&sum, -blend_share(part->degrees[1]), sphere_sample(p, capsule->b, capsule->rb), color_b, k);
    }
    return sum;
}

Surface field_surface(const Shape *shape, Vec3 p)
{
    Nearest nearest = nearest_part(shape, p);
    if (nearest.part == NO_INDEX)
        return (Surface){0};
    if (shape->blend > 0 && nearest.distance < shape->blend) {
        SurfaceSum sum = sum_surfaces(shape, p);
        if (sum.weight > blend_weight(nearest.distance, shape->blend))
            return (Surface){vec3_normalize(sum.fall),
                             vec3_max(vec3_scale(sum.color, 1 / sum.weight), (Vec3){0, 0, 0})};
    }
    const Part *part = &shape->parts[nearest.part];
    CapsuleSample sample = capsule_sample(p, &part->capsule);
    return (Surface){sample.normal,
                     vec3_mix(color_to_linear(part->colors[0]), color_to_linear(part->colors[1]), sample.h)};
}
