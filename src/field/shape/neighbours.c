#include "field/shape/neighbours.h"

#include "field/shape/part.h"

// A lower bound on the distance between two capsules' axes, which is tight unless they are all but parallel.
static double axis_distance(const Capsule *first, const Capsule *second)
{
    Vec3 u = vec3_sub(first->b, first->a), v = vec3_sub(second->b, second->a), between = vec3_sub(first->a, second->a);
    double uu = vec3_dot(u, u), uv = vec3_dot(u, v), vv = vec3_dot(v, v);
    double ub = vec3_dot(u, between), vb = vec3_dot(v, between), determinant = uu * vv - uv * uv;
    double s = determinant > 0 ? clamp((uv * vb - ub * vv) / determinant, 0, 1) : 0;
    double t = vv > 0 ? clamp((uv * s + vb) / vv, 0, 1) : 0;
    s = uu > 0 ? clamp((uv * t - ub) / uu, 0, 1) : 0;

    // Measure how far apart the axes are along the line between those two points. Even if rounding has misplaced the
    // points, that cannot exceed the distance.
    Vec3 line = vec3_step(vec3_step(between, u, s), v, -t);
    double apart = vec3_dot(line, between) + min_of(0, vec3_dot(line, u)) - max_of(0, vec3_dot(line, v));
    return apart > 0 ? apart / vec3_length(line) : 0;
}

// How far a capsule, or the slab that it holds, reaches along a direction.
static double reach_of(const Capsule *capsule, const Slab *slab, Vec3 origin, Vec3 direction)
{
    return slab ? slab_reach(slab, origin, direction)
                : max_of(vec3_dot(vec3_sub(capsule->a, origin), direction) + capsule->ra,
                         vec3_dot(vec3_sub(capsule->b, origin), direction) + capsule->rb);
}

// A lower bound on the gap between a slab and a capsule, or the slab that it holds. It is how far apart they are along
// the slab's gradient at the other's middle, and along its normal.
static double gap_from_slab(const Slab *slab, const Capsule *capsule, const Slab *held)
{
    Vec3 middle = vec3_mix(capsule->a, capsule->b, 0.5), origin = slab->corners[0];
    double sign = vec3_dot(vec3_sub(middle, origin), slab->normal) < 0 ? -1 : 1, gap = -INFINITY;
    Vec3 directions[2] = {slab_sample(middle, slab).normal, vec3_scale(slab->normal, sign)};
    for (int i = 0; i < 2; i++)
        if (vec3_dot(directions[i], directions[i]) > 0)
            gap = max_of(gap, -slab_reach(slab, origin, directions[i]) -
                                  reach_of(capsule, held, origin, vec3_scale(directions[i], -1)));
    return gap;
}

void neighbour_walk_start(NeighbourWalk *walk, const Shape *shape, const Capsule *capsule, double reach)
{
    walk->shape = shape;
    walk->capsule = *capsule;
    walk->slab = NULL;
    walk->margin = 0;
    walk->reach = reach;
    walk->group = NO_INDEX;
    walk->cuts_only = false;
    walk->most_visits = UINT32_MAX;
    tree_walk_start(&walk->tree_walk, &shape->tree, box_grow(capsule_box(capsule), reach));
}

void neighbour_walk_start_part(NeighbourWalk *walk, const Shape *shape, const Part *part, double margin, double reach)
{
    Capsule grown = capsule_grown(&part->capsule, margin);
    neighbour_walk_start(walk, shape, &grown, reach);
    walk->slab = shape_slab(shape, part);
    if (walk->slab) {
        walk->margin = margin;
        walk->tree_walk.box = box_grow(slab_box(walk->slab), margin + reach);
    }
}

void neighbour_walk_start_blend(NeighbourWalk *walk, const Shape *shape, const Part *part, double blend)
{
    neighbour_walk_start_part(walk, shape, part, 0, 2 * blend);
    walk->group = part->group;
}

bool neighbour_walk_next(NeighbourWalk *walk, Neighbour *neighbour)
{
    for (uint32_t index; walk->tree_walk.visits <= walk->most_visits && tree_walk_next(&walk->tree_walk, &index);) {
        const Part *part = &walk->shape->parts[index];
        if (!part->alive ||
            (walk->group != NO_INDEX ? part->group != walk->group : walk->shape->groups[part->group].paint) ||
            (walk->cuts_only && !walk->shape->groups[part->group].cut) ||
            !box_overlaps(part_box(walk->shape, part), walk->tree_walk.box))
            continue;
        double gap = axis_distance(&walk->capsule, &part->capsule) - max_of(walk->capsule.ra, walk->capsule.rb) -
                     max_of(part->capsule.ra, part->capsule.rb);
        const Slab *slab = shape_slab(walk->shape, part);
        if (slab && gap < walk->reach)
            gap = max_of(gap, gap_from_slab(slab, &walk->capsule, walk->slab) - walk->margin);
        if (walk->slab && gap < walk->reach)
            gap = max_of(gap, gap_from_slab(walk->slab, &part->capsule, slab) - walk->margin);
        if (gap < walk->reach) {
            *neighbour = (Neighbour){index, gap};
            return true;
        }
    }
    return false;
}
