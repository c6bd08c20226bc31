#include "field/field.h"

#include "field/shape/neighbours.h"
#include "scene/color.h"

// One group's least distance and blend sum at a point.
typedef struct {
    double hard, sum;
    uint32_t nearest;
} GroupSum;

typedef struct {
    const Shape *shape;
    Vec3 p;
    double radius; // no part further than this is looked at
    GroupSum groups[SCENE_MAX_GROUPS];
} Probe;

// Shrinks the radius to the nearest part that adds. A capsule is no nearer than its box, except from inside.
static void find_nearest(Probe *probe, const TreeNode *node)
{
    const Shape *shape = probe->shape;
    if (box_is_empty(node->box) || box_distance(node->box, probe->p) >= probe->radius)
        return;
    if (node->left) {
        const TreeNode *children = &shape->tree.nodes[node->left];
        int first = box_distance(children[1].box, probe->p) < box_distance(children[0].box, probe->p);
        find_nearest(probe, &children[first]);
        find_nearest(probe, &children[!first]);
        return;
    }
    for (uint32_t i = node->first; i < node->first + node->count; i++) {
        const Part *part = &shape->parts[shape->tree.items[i]];
        if (part->alive && !shape->groups[part->group].cut)
            probe->radius = min_of(probe->radius, capsule_distance(probe->p, &part->capsule));
    }
}

static void add_parts(Probe *probe, const TreeNode *node)
{
    const Shape *shape = probe->shape;
    if (box_is_empty(node->box) || box_distance(node->box, probe->p) > probe->radius)
        return;
    if (node->left) {
        add_parts(probe, &shape->tree.nodes[node->left]);
        add_parts(probe, &shape->tree.nodes[node->left + 1]);
        return;
    }
    for (uint32_t i = node->first; i < node->first + node->count; i++) {
        const Part *part = &shape->parts[shape->tree.items[i]];
        if (!part->alive)
            continue;
        GroupSum *group = &probe->groups[part->group];
        double distance = capsule_distance(probe->p, &part->capsule), k = shape->groups[part->group].blend;
        if (distance < group->hard) {
            group->hard = distance;
            group->nearest = shape->tree.items[i];
        }
        if (k > 0 && distance < k)
            group->sum += blend_term(probe->p, &part->capsule, part->shares, distance, k);
    }
}

static double group_field(const Probe *probe, uint32_t group)
{
    return blend_field(probe->groups[group].hard, probe->groups[group].sum, probe->shape->groups[group].blend);
}

static double radius_needed(const Shape *shape, double field)
{
    return max_of(shape->has_cuts ? fabs(field) : field, 0) + shape->groups[0].band;
}

// Fills in the groups' sums, and returns the field before the planes. A part matters only if it is about as near as
// the surface, but cuts move the surface, so the search widens until it covers its own answer.
static double probe_at(Probe *probe, const Shape *shape, Vec3 p)
{
    probe->shape = shape;
    probe->p = p;
    probe->radius = INFINITY;
    find_nearest(probe, shape->tree.nodes);
    double field = probe->radius, slack = 1.000001;
    do {
        probe->radius = slack * max_of(radius_needed(shape, field), shape->reach);
        for (uint32_t group = 0; group < shape->group_count; group++)
            probe->groups[group] = (GroupSum){INFINITY, 0, NO_INDEX};
        add_parts(probe, shape->tree.nodes);
        field = INFINITY;
        for (uint32_t group = 0; group < shape->group_count; group++)
            field = field_combine(field, group_field(probe, group), &shape->groups[group]);
    } while (radius_needed(shape, field) > probe->radius);
    return field;
}

double field_at(const Shape *shape, Vec3 p)
{
    Probe probe;
    double field = probe_at(&probe, shape, p);
    for (uint32_t i = 0; i < shape->plane_count; i++)
        field = max_of(field, plane_distance(shape->planes[i], p));
    return field;
}

// A gradient and a colour with premultiplied alpha. A cut with no colour has an alpha of 0.
typedef struct {
    Vec3 gradient, color;
    double alpha;
} Shade;

static Shade shade_of(Vec3 gradient, uint32_t color)
{
    return color == NO_COLOR ? (Shade){.gradient = gradient} : (Shade){gradient, color_to_linear(color), 1};
}

static Shade shade_mix(Shade a, Shade b, double h)
{
    return (Shade){vec3_mix(a.gradient, b.gradient, h), vec3_mix(a.color, b.color, h), mix(a.alpha, b.alpha, h)};
}

// Colours are weighted as the blend weights the distances.
static void add_shade(Shade *sum, double factor, double distance, Shade shade, double k)
{
    double closeness = blend_closeness(distance, k), weight = factor * blend_cubic(closeness);
    sum->gradient = vec3_step(sum->gradient, shade.gradient, factor * blend_slope(closeness));
    sum->color = vec3_step(sum->color, shade.color, weight);
    sum->alpha += shade.alpha * weight;
}

static Shade capsule_shade(const Part *part, CapsuleSample sample)
{
    return shade_mix(shade_of(sample.normal, part->colors[0]), shade_of(sample.normal, part->colors[1]), sample.h);
}

static Shade blended_shade(const Probe *probe, uint32_t group)
{
    const Shape *shape = probe->shape;
    double k = shape->groups[group].blend, weight = probe->groups[group].sum;
    Shade sum = {0};
    TreeWalk walk;
    tree_walk_start(&walk, &shape->tree, box_of_sphere(probe->p, k));
    for (uint32_t index; tree_walk_next(&walk, &index);) {
        const Part *part = &shape->parts[index];
        CapsuleSample sample = capsule_sample(probe->p, &part->capsule);
        if (!part->alive || part->group != group || sample.distance >= k)
            continue;
        add_shade(&sum, 1, sample.distance, capsule_shade(part, sample), k);
        for (int end = 0; end < 2; end++) {
            CapsuleSample node = capsule_end_sample(probe->p, &part->capsule, end);
            add_shade(&sum, -part->shares[end], node.distance, shade_of(node.normal, part->colors[end]), k);
        }
    }
    return (Shade){vec3_scale(sum.gradient, 1 / blend_slope(cbrt(weight))),
                   vec3_max(vec3_scale(sum.color, 1 / weight), (Vec3){0, 0, 0}), clamp(sum.alpha / weight, 0, 1)};
}

// The nearest capsule's shade, unless the point is in a fillet.
static Shade group_shade(const Probe *probe, uint32_t group)
{
    if (group_field(probe, group) < probe->groups[group].hard)
        return blended_shade(probe, group);
    const Part *part = &probe->shape->parts[probe->groups[group].nearest];
    return capsule_shade(part, capsule_sample(probe->p, &part->capsule));
}

Surface field_surface(const Shape *shape, Vec3 p)
{
    Probe probe;
    probe_at(&probe, shape, p);
    double field = INFINITY;
    Shade shade = {0};
    Finish finish = FINISH_SATIN;
    for (uint32_t place = 0; place < shape->group_count; place++) {
        const ShapeGroup *group = &shape->groups[place];
        double own = group_field(&probe, place), share = smooth_share(group->cut ? -field : field, own, group->soft);
        field = field_combine(field, own, group);
        if (share == 0)
            continue;
        Shade added = group_shade(&probe, place);
        added.gradient = vec3_scale(added.gradient, group->cut ? -1 : 1);
        added.color = vec3_step(added.color, shade.color, 1 - added.alpha);
        shade = shade_mix(shade, added, share);
        if (share > 0.5 && (!group->cut || group->finish != FINISH_SATIN))
            finish = group->finish;
    }
    for (const ScenePlane *plane = shape->planes; plane < shape->planes + shape->plane_count; plane++) {
        shade.gradient = plane_distance(*plane, p) > field ? plane->normal : shade.gradient;
        field = max_of(field, plane_distance(*plane, p));
    }
    return (Surface){vec3_normalize(shade.gradient), shade.color, finish};
}

// A cut removes nothing where its own field is at least its softness.
Carving field_carving(const Shape *shape, const Capsule *capsule, uint32_t group)
{
    Carving carving = CARVING_NONE;
    for (const ScenePlane *plane = shape->planes; plane < shape->planes + shape->plane_count; plane++) {
        double a = plane_distance(*plane, capsule->a), b = plane_distance(*plane, capsule->b);
        if (min_of(a - capsule->ra, b - capsule->rb) > 0)
            return CARVING_ALL;
        carving = max_of(a + capsule->ra, b + capsule->rb) > 0 ? CARVING_SOME : carving;
    }
    if (!box_overlaps(box_grow(shape->cut_bounds, shape->reach), capsule_box(capsule)))
        return carving;
    NeighbourWalk walk;
    neighbour_walk_start(&walk, shape, capsule, shape->reach);
    walk.cuts_only = true;
    for (Neighbour found; neighbour_walk_next(&walk, &found);) {
        const Part *part = &shape->parts[found.part];
        const ShapeGroup *cut = &shape->groups[part->group];
        if (part->group <= group || found.gap >= max_of(cut->blend, cut->soft))
            continue;
        bool holds_it = capsule_distance(capsule->a, &part->capsule) < -capsule->ra - cut->band &&
                        capsule_distance(capsule->b, &part->capsule) < -capsule->rb - cut->band;
        return holds_it ? CARVING_ALL : CARVING_SOME;
    }
    return carving;
}
