// The field's value is no safe step here, since its slope can pass 1. Instead each step puts a parabola above the
// blend's sum, good for all the ray ahead, and goes to where the parabola reaches 1. That never skips a root, and
// closes in on one as fast as Newton's method.
#include "field/trace/trace_fillet.h"

#include "field/shape/part.h"

// The sum must pass 1 by this much. Along a straight polyline it is 1 on the capsules themselves, which is no fillet.
static const double SUM_TOLERANCE = 1e-9;

void fillet_search_start(FilletSearch *search, const Shape *shape, Ray ray)
{
    search->shape = shape;
    search->ray = ray;
    search->count = 0;
    search->overflowed = false;
}

void fillet_search_offer(FilletSearch *search, uint32_t part, const SeenCapsule *seen, double to)
{
    double k = shape_group_of(search->shape, part)->blend;
    double exit = seen->depth + max_of(seen->depth_change, 0) + seen_capsule_thickest(seen) + k;
    if (exit <= 0 || !seen_capsule_may_be_within(seen, k))
        return;
    SeenCapsule grown = *seen;
    grown.radius += k;
    const Slab *slab = shape_slab(search->shape, &search->shape->parts[part]);
    double entry = slab ? slab_entry(slab, search->ray, k) : seen_capsule_entry(&grown);
    if (entry >= to)
        return;
    double clearance = slab ? slab_clearance(slab, search->ray) : seen_capsule_clearance(seen);
    exit = slab ? slab_exit(slab, search->ray, k) : exit;
    search->overflowed = search->count == FILLET_LISTED_PARTS;
    if (!search->overflowed)
        search->parts[search->count++] =
            (NearPart){entry, exit, min_of(blend_closeness(clearance, k), 1), part, search->shape->parts[part].group};
}

// At x blend distances further on, the sum is at most sum + slope x + curvature x².
typedef struct {
    double sum, slope, curvature;
    double least_distance;
    uint32_t nearest_part;
} SumBound;

// A joint's weight is taken away, so it needs bounding from below: the weight lies above its tangent, and a length
// that changes at rate m grows by at most m x + x² / (2 length).
static void subtract_joint(SumBound *bound, double share, Vec3 offset, Vec3 direction, double radius, double k)
{
    double length = vec3_length(offset), closeness = blend_closeness(length - radius, k);
    double per_length = share * blend_slope(closeness) / max_of(length, SUM_TOLERANCE * k);
    bound->sum -= share * blend_cubic(closeness);
    bound->slope += per_length * vec3_dot(offset, direction);
    bound->curvature += 0.5 * per_length * k;
}

// A convex distance lies above its tangent along the ray, and once it rises it goes on rising. `peak` is the most that
// the closeness can still be; it returns that, perhaps lowered.
static double add_convex(SumBound *bound, double distance, Vec3 normal, Vec3 direction, double peak, double k)
{
    double closeness = blend_closeness(distance, k), approach = -vec3_dot(normal, direction);
    peak = approach < 0 ? closeness : peak;
    bound->sum += blend_cubic(closeness);
    bound->slope += blend_slope(closeness) * approach;
    bound->curvature += blend_bend(peak) * approach * approach;
    return peak;
}

// Both work relative to the ray's origin, and return the part's distance.
static double add_capsule(SumBound *bound, const Part *part, Ray ray, double t, double k, double *peak)
{
    Vec3 p = vec3_scale(ray.direction, t);
    Capsule capsule = {vec3_sub(part->capsule.a, ray.origin), vec3_sub(part->capsule.b, ray.origin), part->capsule.ra,
                       part->capsule.rb};
    CapsuleSample sample = capsule_sample(p, &capsule);
    *peak = add_convex(bound, sample.distance, sample.normal, ray.direction, *peak, k);
    if (sample.distance < k) {
        subtract_joint(bound, part->shares[0], vec3_sub(p, capsule.a), ray.direction, capsule.ra, k);
        subtract_joint(bound, part->shares[1], vec3_sub(p, capsule.b), ray.direction, capsule.rb, k);
    }
    return sample.distance;
}

// A side's weight is never less than that of the swept sphere that is nearest now. Where that is a corner's, which is
// added too, the two are left out.
static double add_slab(SumBound *bound, Slab slab, Ray ray, double t, double k, double *peak)
{
    Vec3 p = vec3_scale(ray.direction, t);
    for (int i = 0; i < 3; i++)
        slab.corners[i] = vec3_sub(slab.corners[i], ray.origin);
    SlabSample sample = slab_sample(p, &slab);
    *peak = add_convex(bound, sample.distance, sample.normal, ray.direction, *peak, k);
    bool cancelled[3] = {false, false, false};
    for (int i = 0; i < 3; i++) {
        Capsule side = slab_side(&slab, i);
        double h = capsule_parameter(p, &side);
        int corner = (i + (h == 1)) % 3;
        if ((h == 0 || h == 1) && !cancelled[corner])
            cancelled[corner] = true;
        else
            subtract_joint(bound, 1, segment_offset(p, side.a, side.b, h), ray.direction, mix(side.ra, side.rb, h), k);
    }
    for (int i = 0; i < 3; i++) {
        Vec3 offset = vec3_sub(p, slab.corners[i]);
        if (!cancelled[i])
            add_convex(bound, vec3_length(offset) - slab.radii[i], vec3_normalize(offset), ray.direction, *peak, k);
    }
    return sample.distance;
}

static void add_part(SumBound *bound, const FilletSearch *search, NearPart *near, double t, double k)
{
    const Part *part = &search->shape->parts[near->part];
    const Slab *slab = shape_slab(search->shape, part);
    double distance = slab ? add_slab(bound, *slab, search->ray, t, k, &near->peak)
                           : add_capsule(bound, part, search->ray, t, k, &near->peak);
    if (distance < bound->least_distance) {
        bound->least_distance = distance;
        bound->nearest_part = near->part;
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

static bool comes_after(const NearPart *a, const NearPart *b)
{
    return a->group != b->group ? a->group > b->group : a->entry > b->entry;
}

// The parts by group, and then by entry. They were offered in nearly that order, which suits an insertion sort.
static void sort_parts(FilletSearch *search, NearPart **order)
{
    for (uint32_t i = 0; i < search->count; i++) {
        uint32_t place = i;
        for (; place > 0 && comes_after(order[place - 1], &search->parts[i]); place--)
            order[place] = order[place - 1];
        order[place] = &search->parts[i];
    }
}

static RayHit march_group(const FilletSearch *search, NearPart **order, uint32_t count, double to)
{
    double k = search->shape->groups[order[0]->group].blend;
    uint32_t first = 0, end = 0; // order[first] to order[end - 1] are in reach, or about to be
    for (double t = 0; t < to;) {
        while (end < count && order[end]->entry <= t + 0.25 * k)
            end++;
        double most = 0, next = end < count ? order[end]->entry : INFINITY;
        for (uint32_t i = first; i < end; i++) {
            if (order[i]->exit > t && order[i]->peak > 0)
                most += blend_cubic(order[i]->peak);
            else
                order[i] = order[first++];
        }
        if (most >= 1 + SUM_TOLERANCE) {
            SumBound bound = {.least_distance = INFINITY};
            for (uint32_t i = first; i < end; i++)
                add_part(&bound, search, order[i], t, k);
            if (is_in_fillet(bound))
                return (RayHit){.hit = true, .distance = t, .part = bound.nearest_part};
            next = min_of(next, safe_distance(bound, t, k));
        }
        t = next;
    }
    return (RayHit){0};
}

RayHit fillet_search_finish(FilletSearch *search, double to)
{
    NearPart *order[FILLET_LISTED_PARTS];
    sort_parts(search, order);
    RayHit nearest = {0};
    for (uint32_t first = 0, end = 0; first < search->count; first = end) {
        while (end < search->count && order[end]->group == order[first]->group)
            end++;
        RayHit hit = end - first > 1 ? march_group(search, order + first, end - first, to) : (RayHit){0};
        nearest = hit.hit ? hit : nearest;
        to = hit.hit ? hit.distance : to;
    }
    return nearest;
}
