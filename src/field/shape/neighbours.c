#include "field/shape/neighbours.h"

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

void neighbour_walk_start(NeighbourWalk *walk, const Shape *shape, const Capsule *capsule, double reach)
{
    walk->shape = shape;
    walk->capsule = *capsule;
    walk->reach = reach;
    walk->group = NO_INDEX;
    walk->cuts_only = false;
    walk->most_visits = UINT32_MAX;
    tree_walk_start(&walk->tree_walk, &shape->tree, box_grow(capsule_box(capsule), reach));
}

void neighbour_walk_start_blend(NeighbourWalk *walk, const Shape *shape, const Part *part, double blend)
{
    neighbour_walk_start(walk, shape, &part->capsule, 2 * blend);
    walk->group = part->group;
}

bool neighbour_walk_next(NeighbourWalk *walk, Neighbour *neighbour)
{
    for (uint32_t index; walk->tree_walk.visits <= walk->most_visits && tree_walk_next(&walk->tree_walk, &index);) {
        const Part *part = &walk->shape->parts[index];
        if (!part->alive || (walk->group != NO_INDEX && part->group != walk->group) ||
            (walk->cuts_only && !walk->shape->groups[part->group].cut) ||
            !box_overlaps(capsule_box(&part->capsule), walk->tree_walk.box))
            continue;
        double gap = axis_distance(&walk->capsule, &part->capsule) - max_of(walk->capsule.ra, walk->capsule.rb) -
                     max_of(part->capsule.ra, part->capsule.rb);
        if (gap < walk->reach) {
            *neighbour = (Neighbour){index, gap};
            return true;
        }
    }
    return false;
}
