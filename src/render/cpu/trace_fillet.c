// The field's value is no safe step here, since its slope can pass 1. Instead each step puts a parabola above the
// blend's sum, good for all the ray ahead, and goes to where the parabola reaches 1. That never skips a root, and
// closes in on one as fast as Newton's method.
#include "trace_fillet.h"

#include "field.h"
#include "ray_walk.h"

// The sum must pass 1 by this much. Along a straight polyline it is 1 on the capsules themselves, which is no fillet.
static const double SUM_TOLERANCE = 1e-9;

void fillet_search_start(FilletSearch *search, const Shape *shape, Ray ray)
{
    search->shape = shape;
    search->ray = ray;
    search->count = 0;
    search->overflowed = false;
}

// Fills in a NearPart from its capsule. False when the stretch of the ray stays out of its reach.
static bool measure_reach(NearPart *near, double k, double from, double to)
{
    const SeenCapsule *seen = &near->seen;
    near->exit = seen->depth + max_of(seen->depth_change, 0) + seen_capsule_thickest(seen) + k;
    if (near->exit <= from || !seen_capsule_may_be_within(seen, k))
        return false;
    SeenCapsule grown = *seen;
    grown.radius += k;
    near->entry = seen_capsule_entry(&grown);
    near->peak = clamp(1 - seen_capsule_clearance(seen) / k, 0, 1);
    return near->entry < to;
}

static void offer(FilletSearch *search, uint32_t part, const SeenCapsule *seen, double from, double to)
{
    NearPart near = {.seen = *seen, .part = part};
    if (!measure_reach(&near, search->shape->blend, from, to))
        return;
    if (search->count < FILLET_LISTED_PARTS)
        search->parts[search->count++] = near;
    else
        search->overflowed = true;
}

void fillet_search_offer(FilletSearch *search, uint32_t part, const SeenCapsule *seen, double to)
{
    offer(search, part, seen, 0, to);
}

// At x blend distances further on, the sum is at most sum + slope x + curvature x².
typedef struct {
    double sum, slope, curvature;
    double least_distance;
    uint32_t nearest_part;
} SumBound;

// A joint's weight is taken away, so it needs bounding from below: the weight lies above its tangent, and a length
// that changes at rate m grows by at most m x + x² / (2 length).
static void subtract_joint(SumBound *bound, double share, double length, double depth, double radius, double k)
{
    double closeness = 1 - (length - radius) / k;
    if (closeness <= 0)
        return;
    double weight = share * closeness * closeness, per_length = weight / max_of(length, SUM_TOLERANCE * k);
    bound->sum -= weight * closeness;
    bound->slope -= 3 * per_length * depth;
    bound->curvature += 1.5 * per_length * k;
}

// A capsule's distance is convex along the ray, so it lies above its tangent, and once it rises it goes on rising.
static void add_part(SumBound *bound, const Shape *shape, NearPart *near, double t)
{
    const SeenCapsule *seen = &near->seen;
    double k = shape->blend, taper = seen->radius_change, depth = seen->depth - t;
    double start_sq = vec3_dot(seen->across, seen->across) + depth * depth;
    double length_sq = vec3_dot(seen->across_change, seen->across_change) + seen->depth_change * seen->depth_change;
    double along = -vec3_dot(seen->across, seen->across_change) - depth * seen->depth_change;
    double side_sq = length_sq - taper * taper, h = taper > 0 ? 1 : 0;
    if (side_sq > 0) // as capsule_parameter
        h = clamp((along + taper * sqrt(max_of(start_sq * length_sq - along * along, 0) / side_sq)) / length_sq, 0, 1);

    Vec3 across = vec3_step(seen->across, seen->across_change, h);
    double ahead = depth + h * seen->depth_change, length = sqrt(vec3_dot(across, across) + ahead * ahead);
    double distance = length - seen->radius - h * taper, approach = length > 0 ? ahead / length : 0;
    double closeness = max_of(0, 1 - distance / k);
    near->peak = approach < 0 ? closeness : near->peak;
    bound->sum += closeness * closeness * closeness;
    bound->slope += 3 * closeness * closeness * approach;
    bound->curvature += 3 * near->peak * approach * approach;
    if (distance < bound->least_distance) {
        bound->least_distance = distance;
        bound->nearest_part = near->part;
    }
    if (closeness > 0) {
        const uint32_t *degrees = shape->parts[near->part].degrees;
        Vec3 end = vec3_add(seen->across, seen->across_change);
        double end_depth = depth + seen->depth_change, end_sq = vec3_dot(end, end) + end_depth * end_depth;
        subtract_joint(bound, blend_share(degrees[0]), sqrt(start_sq), depth, seen->radius, k);
        subtract_joint(bound, blend_share(degrees[1]), sqrt(end_sq), end_depth, seen->radius + taper, k);
    }
}

static bool is_in_fillet(SumBound bound)
{
    return bound.sum >= 1 + SUM_TOLERANCE;
}

// How far the ray is sure to stay out of any fillet. It aims a little past the tolerance, so that it gets there.
static double safe_distance(SumBound bound, double t, double k)
{
    double gap = 1 + 2 * SUM_TOLERANCE - bound.sum, root = sqrt(bound.slope * bound.slope + 4 * bound.curvature * gap);
    double step = bound.slope > 0       ? 2 * gap / (root + bound.slope)
                  : bound.curvature > 0 ? (root - bound.slope) / (2 * bound.curvature)
                                        : INFINITY;
    return t + max_of(k * step, 1e-15 * t);
}

// The parts by entry. They were offered in nearly that order, which suits an insertion sort.
static void sort_by_entry(FilletSearch *search, NearPart **order)
{
    for (uint32_t i = 0; i < search->count; i++) {
        uint32_t place = i;
        for (; place > 0 && order[place - 1]->entry > search->parts[i].entry; place--)
            order[place] = order[place - 1];
        order[place] = &search->parts[i];
    }
}

static RayHit march_list(FilletSearch *search, double t, double to)
{
    NearPart *order[FILLET_LISTED_PARTS];
    sort_by_entry(search, order);
    double k = search->shape->blend;
    uint32_t first = 0, end = 0; // order[first] to order[end - 1] are in reach, or about to be
    while (t < to) {
        while (end < search->count && order[end]->entry <= t + 0.25 * k)
            end++;
        double most = 0, next = end < search->count ? order[end]->entry : INFINITY;
        for (uint32_t i = first; i < end; i++) {
            if (order[i]->exit > t && order[i]->peak > 0)
                most += order[i]->peak * order[i]->peak * order[i]->peak;
            else
                order[i] = order[first++];
        }
        if (most >= 1 + SUM_TOLERANCE) {
            SumBound bound = {.least_distance = INFINITY};
            for (uint32_t i = first; i < end; i++)
                add_part(&bound, search->shape, order[i], t);
            if (is_in_fillet(bound))
                return (RayHit){true, t, bound.nearest_part};
            next = min_of(next, safe_distance(bound, t, k));
        }
        t = next;
    }
    return (RayHit){0};
}

// For where more parts are in reach than can be listed: asks the tree at every step.
static RayHit march_tree(const Shape *shape, Ray ray, double t, double to)
{
    double k = shape->blend;
    while (t < to) {
        SumBound bound = {.least_distance = INFINITY};
        RayWalk walk;
        ray_walk_start(&walk, shape, ray, (Hairline){.at_origin = k}, t, to);
        for (uint32_t part; ray_walk_next(&walk, &part);) {
            NearPart near = {.seen = capsule_seen(&shape->parts[part].capsule, ray), .part = part};
            if (measure_reach(&near, k, t, to))
                add_part(&bound, shape, &near, t);
        }
        if (is_in_fillet(bound))
            return (RayHit){true, t, bound.nearest_part};
        t = safe_distance(bound, t, k);
    }
    return (RayHit){0};
}

static void list_stretch(FilletSearch *search, double from, double to)
{
    const Shape *shape = search->shape;
    fillet_search_start(search, shape, search->ray);
    RayWalk walk;
    ray_walk_start(&walk, shape, search->ray, (Hairline){.at_origin = shape->blend}, from, to);
    for (uint32_t part; !search->overflowed && ray_walk_next(&walk, &part);) {
        SeenCapsule seen = capsule_seen(&shape->parts[part].capsule, search->ray);
        offer(search, part, &seen, from, to);
    }
}

// Shortens the stretch until its parts fit in the list, and lengthens it again once they do.
static RayHit march_stretches(FilletSearch *search, double to)
{
    const Shape *shape = search->shape;
    Box bounds = box_grow(shape_bounds(shape), shape->blend);
    to = min_of(to, vec3_distance(search->ray.origin, box_center(bounds)) + 0.5 * box_diagonal(bounds));
    double from = 0, length = 0.5 * to, shortest = max_of(shape->blend, 1e-3 * to);
    RayHit hit = {0};
    while (from < to && !hit.hit) {
        double until = min_of(from + length, to);
        list_stretch(search, from, until);
        if (search->overflowed && length > shortest) {
            length *= 0.5;
            continue;
        }
        hit = search->overflowed ? march_tree(shape, search->ray, from, until) : march_list(search, from, until);
        length *= search->overflowed ? 1 : 2;
        from = until;
    }
    return hit;
}

RayHit fillet_search_finish(FilletSearch *search, double to)
{
    if (search->count < 2)
        return (RayHit){0};
    return search->overflowed ? march_stretches(search, to) : march_list(search, 0, to);
}
