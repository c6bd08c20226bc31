#include "field/shape/clipped_bounds.h"

#include "field/shape/part.h"

enum { NARROWINGS = 40 }; // steps of a ternary search

// The box around the corners that remain, and the points where its edges are cut.
Box box_clipped(Box box, ScenePlane plane)
{
    Box left = box_empty();
    for (int corner = 0; corner < 8; corner++) {
        Vec3 p = box_corner(box, corner);
        double distance = plane_distance(plane, p);
        if (distance > 0)
            continue;
        left = box_union(left, box_of_sphere(p, 0));
        for (int axis = 0; axis < 3; axis++) {
            Vec3 other = box_corner(box, corner ^ 1 << axis);
            double beyond = plane_distance(plane, other);
            if (beyond > 0)
                left = box_union(left, box_of_sphere(vec3_mix(p, other, distance / (distance - beyond)), 0));
        }
    }
    return left;
}

// The extent in a direction of the swept sphere at h, after a plane clips it: at its pole, or else on the cut's rim.
static double sphere_reach(const Capsule *capsule, double h, ScenePlane plane, Vec3 direction)
{
    Vec3 center = vec3_mix(capsule->a, capsule->b, h);
    double radius = mix(capsule->ra, capsule->rb, h), beyond = plane_distance(plane, center);
    double facing = vec3_dot(plane.normal, direction);
    double rim = sqrt(max_of((radius * radius - beyond * beyond) * (1 - facing * facing), 0)) - beyond * facing;
    return vec3_dot(center, direction) + (beyond + radius * facing <= 0 ? radius : rim);
}

// The clipped capsule is convex, so the spheres' extent has one maximum along it.
static double capsule_reach(const Capsule *capsule, ScenePlane plane, Vec3 direction)
{
    double gone_a = plane_distance(plane, capsule->a) - capsule->ra;
    double gone_b = plane_distance(plane, capsule->b) - capsule->rb;
    if (gone_a > 0 && gone_b > 0)
        return -INFINITY;
    double from = gone_a > 0 ? gone_a / (gone_a - gone_b) : 0, to = gone_b > 0 ? gone_a / (gone_a - gone_b) : 1;
    for (int i = 0; i < NARROWINGS; i++) {
        double early = mix(from, to, 1.0 / 3), late = mix(from, to, 2.0 / 3);
        if (sphere_reach(capsule, early, plane, direction) < sphere_reach(capsule, late, plane, direction))
            from = early;
        else
            to = late;
    }
    return max_of(sphere_reach(capsule, from, plane, direction), sphere_reach(capsule, to, plane, direction));
}

static Vec3 capsule_corner(const Capsule *capsule, ScenePlane plane, double sign)
{
    return vec3_scale((Vec3){capsule_reach(capsule, plane, (Vec3){sign, 0, 0}),
                             capsule_reach(capsule, plane, (Vec3){0, sign, 0}),
                             capsule_reach(capsule, plane, (Vec3){0, 0, sign})},
                      sign);
}

static Box capsule_clipped(const Capsule *capsule, ScenePlane plane)
{
    return (Box){capsule_corner(capsule, plane, -1), capsule_corner(capsule, plane, 1)};
}

// The flats have their edges on the sides, so what is left of the slab is the convex hull of what is left of those.
static Box slab_clipped(const Slab *slab, ScenePlane plane)
{
    Box left = box_empty();
    for (int i = 0; i < 3; i++) {
        Capsule side = slab_side(slab, i);
        left = box_union(left, capsule_clipped(&side, plane));
    }
    return left;
}

// Rounding must not send the search into every box that a plane passes through.
static bool may_add(const Shape *shape, Box bounds, Box box)
{
    for (uint32_t i = 0; i < shape->plane_count && !box_is_empty(box); i++)
        box = box_clipped(box, shape->planes[i]);
    return !box_is_empty(box) && !box_contains(box_grow(bounds, 1e-6 * box_diagonal(shape->bounds)), box);
}

static void include_branch(const Shape *shape, const TreeNode *node, Box *bounds)
{
    if (!may_add(shape, *bounds, node->box))
        return;
    if (node->left) {
        include_branch(shape, &shape->tree.nodes[node->left], bounds);
        include_branch(shape, &shape->tree.nodes[node->left + 1], bounds);
        return;
    }
    for (uint32_t i = node->first; i < node->first + node->count; i++) {
        const Part *part = &shape->parts[shape->tree.items[i]];
        Box box = part_is_solid(shape, part) ? part_box(shape, part) : box_empty();
        if (!may_add(shape, *bounds, box))
            continue;
        const Slab *slab = shape_slab(shape, part);
        for (const ScenePlane *plane = shape->planes; plane < shape->planes + shape->plane_count; plane++) {
            Box left = slab ? slab_clipped(slab, *plane) : capsule_clipped(&part->capsule, *plane);
            box = (Box){vec3_max(box.low, left.low), vec3_min(box.high, left.high)};
        }
        if (box.low.x <= box.high.x && box.low.y <= box.high.y && box.low.z <= box.high.z)
            *bounds = box_union(*bounds, box);
    }
}

Box clipped_bounds(const Shape *shape)
{
    if (shape->plane_count == 0 || box_is_empty(shape->bounds))
        return shape->bounds;
    Box bounds = box_empty();
    include_branch(shape, shape->tree.nodes, &bounds);
    return bounds;
}
