// Visits the parts that a ray may come near, roughly from front to back:
//
//     RayWalk walk;
//     ray_walk_start(&walk, shape, ray, (Hairline){margin}, from, to);
//     for (uint32_t part; ray_walk_next(&walk, &part);)
#pragma once

#include "field/trace/ray_hit.h"

typedef struct {
    const TreeNode *node;
    double entry; // where the ray enters its box
} PendingNode;

typedef struct {
    const Shape *shape;
    Box origin_box; // the origin grown by the margin, which saves growing every box
    double margin_per_distance;
    Vec3 direction, inverse;
    double from, to; // the interval of the ray; `to` may be lowered along the way
    uint32_t next, end;
    int depth;
    PendingNode stack[TREE_MAX_DEPTH];
} RayWalk;

// Finite, so that a ray in the plane of a box's face gives no NaN.
static inline double finite_inverse(double x)
{
    return fabs(x) > 1e-200 ? 1 / x : 1e200;
}

// Where the interval enters a box grown by the margin, or infinity.
static inline double ray_walk_entry(const RayWalk *walk, const Box *box)
{
    Box seen = {vec3_sub(box->low, walk->origin_box.high), vec3_sub(box->high, walk->origin_box.low)};
    if (walk->margin_per_distance > 0) {
        Vec3 far = vec3_max(vec3_times(seen.low, walk->direction), vec3_times(seen.high, walk->direction));
        seen = box_grow(seen, walk->margin_per_distance * max_of(far.x + far.y + far.z, 0));
    }
    Vec3 low = vec3_times(seen.low, walk->inverse), high = vec3_times(seen.high, walk->inverse);
    Vec3 in = vec3_min(low, high), out = vec3_max(low, high);
    double entry = max_of(max_of(in.x, in.y), max_of(in.z, walk->from));
    double exit = min_of(min_of(out.x, out.y), min_of(out.z, walk->to));
    return entry <= exit && !box_is_empty(*box) ? entry : INFINITY;
}

static inline void ray_walk_start(RayWalk *walk, const Shape *shape, Ray ray, Hairline margin, double from, double to)
{
    walk->shape = shape;
    walk->origin_box = box_of_sphere(ray.origin, margin.at_origin);
    walk->margin_per_distance = margin.per_distance;
    walk->direction = ray.direction;
    walk->inverse =
        (Vec3){finite_inverse(ray.direction.x), finite_inverse(ray.direction.y), finite_inverse(ray.direction.z)};
    walk->from = from;
    walk->to = to;
    walk->next = walk->end = 0;
    walk->stack[0] = (PendingNode){shape->tree.nodes, ray_walk_entry(walk, &shape->tree.nodes->box)};
    walk->depth = walk->stack[0].entry < INFINITY;
}

// Goes down to the nearest leaf, leaving the further children on the stack. NULL when the ray passes between them.
static inline const TreeNode *ray_walk_descend(RayWalk *walk, const TreeNode *node)
{
    while (node->left) {
        const TreeNode *children = &walk->shape->tree.nodes[node->left];
        double left = ray_walk_entry(walk, &children[0].box), right = ray_walk_entry(walk, &children[1].box);
        if (min_of(left, right) == INFINITY)
            return NULL;
        walk->stack[walk->depth] = (PendingNode){&children[left <= right], max_of(left, right)};
        walk->depth += max_of(left, right) < INFINITY;
        node = &children[left > right];
    }
    return node;
}

static inline bool ray_walk_next(RayWalk *walk, uint32_t *part)
{
    do {
        while (walk->next == walk->end) {
            if (walk->depth == 0)
                return false;
            PendingNode pending = walk->stack[--walk->depth];
            const TreeNode *leaf = pending.entry <= walk->to ? ray_walk_descend(walk, pending.node) : NULL;
            if (leaf) {
                walk->next = leaf->first;
                walk->end = leaf->first + leaf->count;
            }
        }
        *part = walk->shape->tree.items[walk->next++];
    } while (!walk->shape->parts[*part].alive);
    return true;
}
