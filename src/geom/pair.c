#include "geom/pair.h"

#include "geom/exact.h"
#include "geom/gap.h"

#include <float.h>

#define ROUNDING (8 * DBL_EPSILON) // of a distance, as a share of the numbers that it came from

// Two capsules in a fixed order, so that rounding cannot depend on the order they came in.
typedef struct {
    Capsule capsules[2];
    bool swapped, reversed[2]; // `reversed` is by the original order
    double rounding;           // of the arithmetic here
    double slack;              // the rounding of the input coordinates, capped by the tolerance
} Sorted;

typedef struct {
    ContactKind kind;
    Vec3 points[2];
    Gap closest;
} Meeting;

static const Meeting NO_MEETING = {.kind = CONTACT_NONE};

static int compare_points(Vec3 a, Vec3 b)
{
    double difference = a.x != b.x ? a.x - b.x : a.y != b.y ? a.y - b.y : a.z - b.z;
    return (difference > 0) - (difference < 0);
}

static bool sphere_precedes(Vec3 a, double ra, Vec3 b, double rb)
{
    int order = compare_points(a, b);
    return order != 0 ? order < 0 : ra < rb;
}

static Box box_of_axis(const Capsule *capsule)
{
    return (Box){vec3_min(capsule->a, capsule->b), vec3_max(capsule->a, capsule->b)};
}

static Sorted sorted(const Capsule *p, const Capsule *q, double tolerance)
{
    Sorted pair = {.reversed = {sphere_precedes(p->b, p->rb, p->a, p->ra), sphere_precedes(q->b, q->rb, q->a, q->ra)}};
    Capsule first = pair.reversed[0] ? (Capsule){p->b, p->a, p->rb, p->ra} : *p;
    Capsule second = pair.reversed[1] ? (Capsule){q->b, q->a, q->rb, q->ra} : *q;
    pair.swapped = vec3_equal(first.a, second.a) && first.ra == second.ra
                       ? sphere_precedes(second.b, second.rb, first.b, first.rb)
                       : sphere_precedes(second.a, second.ra, first.a, first.ra);
    pair.capsules[pair.swapped] = first;
    pair.capsules[!pair.swapped] = second;

    Box box = box_union(box_of_axis(p), box_of_axis(q));
    double thickness = max_of(p->ra, p->rb) + max_of(q->ra, q->rb);
    pair.rounding = ROUNDING * vec3_max_norm(vec3_sub(box.high, box.low)) + 4 * DBL_TRUE_MIN;
    pair.slack = min_of(tolerance, ROUNDING * (max_of(vec3_max_norm(box.low), vec3_max_norm(box.high)) + thickness));
    return pair;
}

static Vec3 point_at(const Capsule *capsule, double h)
{
    return h == 1 ? capsule->b : vec3_mix(capsule->a, capsule->b, h);
}

static Gap gap_to_axis(Vec3 point, const Capsule *capsule)
{
    return gap_between(&(Capsule){point, point, 0, 0}, &(Capsule){capsule->a, capsule->b, 0, 0}, 0);
}

// Keeps rounding from putting a point at an end that it only lies close to.
static double strictly_inside(double h)
{
    return clamp(h, DBL_TRUE_MIN, 1 - DBL_EPSILON / 2);
}

static double parameter_on_axis(Vec3 point, const Capsule *capsule)
{
    bool at_a = vec3_equal(point, capsule->a), at_b = vec3_equal(point, capsule->b);
    return at_a && at_b ? 0.5 : at_a ? 0 : at_b ? 1 : strictly_inside(gap_to_axis(point, capsule).at[1]);
}

// Of the endpoints that lie on the other axis, the two furthest apart. Returns how far that is, or -1 with none.
static double shared_stretch(const Capsule capsules[2], double tolerance, Vec3 stretch[2])
{
    Vec3 shared[4];
    int count = 0;
    for (int i = 0; i < 4; i++) {
        Vec3 end = i % 2 ? capsules[i / 2].b : capsules[i / 2].a;
        const Capsule *other = &capsules[1 - i / 2];
        if (box_overlaps(box_of_axis(other), box_of_sphere(end, 2 * tolerance)) &&
            (tolerance == 0 ? exact_on_segment(end, other->a, other->b) : gap_to_axis(end, other).gap <= tolerance))
            shared[count++] = end;
    }
    double longest = -1;
    for (int i = 0; i < count; i++) {
        for (int j = i; j < count; j++) {
            double length = vec3_length_unflushed(vec3_sub(shared[i], shared[j]));
            if (length > longest) {
                bool backward = compare_points(shared[i], shared[j]) > 0;
                longest = length;
                stretch[backward] = shared[i];
                stretch[!backward] = shared[j];
            }
        }
    }
    return longest;
}

// An overlap, or a touch, at the middle of a stretch.
static Meeting meeting_along(const Capsule capsules[2], ContactKind kind, const Vec3 stretch[2])
{
    Vec3 middle = vec3_mix(stretch[0], stretch[1], 0.5);
    return (Meeting){kind,
                     {stretch[0], stretch[1]},
                     {0, {parameter_on_axis(middle, &capsules[0]), parameter_on_axis(middle, &capsules[1])}}};
}

// Undoes rounding where it can: a crossing with an axis-aligned segment gets exactly its constant coordinates.
static Meeting crossing_at(const Capsule capsules[2], Vec3 point, Gap closest)
{
    for (int side = 0; side < 2 && closest.gap == 0; side++) {
        Box box = box_of_axis(&capsules[side]);
        point = vec3_min(vec3_max(point, box.low), box.high);
    }
    return (Meeting){CONTACT_CROSS, {point, point}, closest};
}

static Meeting meet_exactly(const Capsule capsules[2])
{
    Vec3 stretch[2];
    double length = shared_stretch(capsules, 0, stretch), at[2];
    if (length >= 0)
        return meeting_along(capsules, length > 0 ? CONTACT_OVERLAP : CONTACT_CROSS, stretch);
    if (!exact_crossing(capsules[0].a, capsules[0].b, capsules[1].a, capsules[1].b, at))
        return NO_MEETING;
    return crossing_at(capsules, point_at(&capsules[0], at[0]),
                       (Gap){0, {strictly_inside(at[0]), strictly_inside(at[1])}});
}

// For axes that come within the tolerance of each other.
static Meeting meet_roughly(const Capsule capsules[2], Gap axes, double tolerance)
{
    Vec3 stretch[2];
    if (shared_stretch(capsules, tolerance, stretch) > tolerance) {
        Meeting overlap = meeting_along(capsules, CONTACT_OVERLAP, stretch);
        overlap.closest.gap = axes.gap;
        return overlap;
    }
    Vec3 point = vec3_mix(point_at(&capsules[0], axes.at[0]), point_at(&capsules[1], axes.at[1]), 0.5);
    return crossing_at(capsules, point, axes);
}

static Meeting meet(const Sorted *pair, PairRules rules)
{
    const Capsule *p = &pair->capsules[0], *q = &pair->capsules[1];
    double thickness = max_of(p->ra, p->rb) + max_of(q->ra, q->rb), tie = pair->rounding + pair->slack;

    // Doubles cannot be trusted with a tolerance that is below their own rounding.
    Meeting meeting = rules.tolerance <= pair->rounding ? meet_exactly(pair->capsules) : NO_MEETING;
    if (meeting.kind == CONTACT_NONE && rules.tolerance + thickness + rules.clearance == 0)
        return meeting;
    Gap axes = {0};
    if (meeting.kind == CONTACT_NONE || rules.tolerance > 0)
        axes = gap_between(&(Capsule){p->a, p->b, 0, 0}, &(Capsule){q->a, q->b, 0, 0}, tie);
    if (meeting.kind != CONTACT_OVERLAP && rules.tolerance > 0 && axes.gap <= rules.tolerance) {
        axes.gap = axes.gap > pair->rounding ? axes.gap : 0;
        meeting = meet_roughly(pair->capsules, axes, rules.tolerance);
    }
    if (meeting.kind != CONTACT_NONE) {
        meeting.closest.gap -= mix(p->ra, p->rb, meeting.closest.at[0]) + mix(q->ra, q->rb, meeting.closest.at[1]);
        return meeting;
    }

    Gap closest = {axes.gap - thickness, {axes.at[0], axes.at[1]}};
    if (closest.gap < rules.clearance && (p->ra != p->rb || q->ra != q->rb))
        closest = gap_between(p, q, tie + ROUNDING * thickness);
    // Capsules that just touch must not come to collide when the scene is scaled.
    if (closest.gap >= rules.clearance - pair->slack && closest.gap >= -pair->slack)
        return NO_MEETING;
    return (Meeting){closest.gap < -pair->slack ? CONTACT_COLLIDE : CONTACT_NEAR,
                     {point_at(p, closest.at[0]), point_at(q, closest.at[1])},
                     closest};
}

// A fraction of a length, which cannot underflow to 0.
static double share_of(double length, double share)
{
    return length > 0 && share > 0 ? max_of(length * share, DBL_TRUE_MIN) : 0;
}

Pair pair_examine(const Capsule *p, const Capsule *q, PairRules rules)
{
    if (gap_clearly_exceeds(p, q, max_of(rules.tolerance, rules.clearance)))
        return (Pair){.kind = CONTACT_NONE};
    Sorted order = sorted(p, q, rules.tolerance);
    Meeting meeting = meet(&order, rules);
    if (meeting.kind == CONTACT_NONE)
        return (Pair){.kind = CONTACT_NONE};

    Pair pair = {.kind = meeting.kind, .gap = meeting.closest.gap, .slack = order.slack};
    for (int side = 0; side < 2; side++) {
        int place = side != order.swapped;
        const Capsule *capsule = &order.capsules[place];
        double at = meeting.closest.at[place], length = vec3_length_unflushed(vec3_sub(capsule->b, capsule->a));
        pair.points[side] = meeting.points[meeting.kind == CONTACT_OVERLAP ? side : place];
        pair.radii[side] = mix(capsule->ra, capsule->rb, at);
        pair.to_ends[side][order.reversed[side]] = share_of(length, at);
        pair.to_ends[side][!order.reversed[side]] = share_of(length, 1 - at);
    }
    return pair;
}

const char *contact_kind_name(ContactKind kind)
{
    static const char *const names[] = {"overlap", "cross", "collide", "near", "none"};
    return names[kind];
}
