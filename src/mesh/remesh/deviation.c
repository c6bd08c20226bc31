// Branch and bound. Between samples the distance stays under their tangent planes, both where it is smooth and where it
// has a ridge, as over a crease or a pit. So each part of the triangle is sampled where those planes meet, and divided
// there, until what they allow is within the tolerance or no more than has been found. The bounds are estimates, as a
// proof would need samples a small part of the tolerance apart.
#include "mesh/remesh/deviation.h"

#include <string.h>

#define MOST_BOUND 0.99 // of the tolerance
#define TIGHT_BOUND 0.4 // the same, for the first divisions near a thin wall or gap
#define PRECISION 1.01  // of the greatest sample
#define ROUGH_PRECISION 1.15
#define UNEVEN 1.01         // the ratio between two tolerances
#define UNEVEN_STEP 0.2     // of the lesser one: how closely a change of tolerance is found
#define LONGEST_STEP 0.6    // between samples, in cells, as a bump that tangents do not show could lie between them
#define FILLET_BEND 0.8     // of a tangent's rise
#define THREE_WAY_BEND 0.25 // of the greatest bend
enum { TIGHT_DEPTH = 3, HIDING_DEPTH = 4, UNEVEN_DEPTH = 10, MOST_DEPTH = 14 };
enum { VERDICT_SAMPLES = 300, MAXIMUM_SAMPLES = 5000 };

typedef DeviationSample Sample;

typedef struct {
    Cursor *cursor;
    DeviationMemo *memo;
    Effort effort;
    int samples_left;
    Deviation deviation;
} Measure;

static Sample *slot_for(DeviationMemo *memo, Vec3 p)
{
    uint64_t bits;
    memcpy(&bits, &(double){p.x + 1.7 * p.y + 2.9 * p.z}, sizeof bits);
    return &memo->slots[(bits * 0x9e3779b97f4a7c15 >> 40) % MEMO_SLOTS];
}

static void sample_at(Measure *measure, Vec3 p, Sample *sample)
{
    Sample *slot = measure->memo ? slot_for(measure->memo, p) : sample;
    if (slot == sample || slot->nearest.tolerance == 0 || !vec3_equal(slot->position, p)) {
        slot->position = p;
        slot->nearest = nearest_find(measure->cursor, p);
    }
    if (slot != sample)
        *sample = *slot;
    Deviation *deviation = &measure->deviation;
    double distance = fabs(sample->nearest.distance);
    deviation->distance = max_of(deviation->distance, distance);
    if (distance > deviation->relative * sample->nearest.tolerance) {
        deviation->relative = distance / sample->nearest.tolerance;
        deviation->worst = p;
    }
}

// The same to the last bit from either end, for the memo.
static Vec3 middle_of(Vec3 a, Vec3 b)
{
    return vec3_scale(vec3_add(a, b), 0.5);
}

// A triangle of samples. Edge i runs from corner i to the next.
typedef struct {
    const Sample *const *corners;
    bool may_hide_a_surface; // that no corner is on
    double rises[3][2];      // of the tangent at each end of an edge, over the sample at its other end
    double lengths_sq[3];
    double bends[3];  // the most that a surface can curve from its tangent along an edge; 0 if no ridge crosses it
    double bounds[3]; // on the distance along each edge; loose, but enough for most
} Element;

// Where the distance may be greatest.
typedef struct {
    double bound; // on its size there
    int edge;     // that it is on, or -1
    double at[3]; // the weights of the corners, or on an edge only the share of the way along it
} Peak;

static inline void raise_peak(Peak *peak, int edge, double at, double bound)
{
    bool is_higher = bound > peak->bound;
    peak->edge = is_higher ? edge : peak->edge;
    peak->at[0] = is_higher ? at : peak->at[0];
    peak->bound = max_of(bound, peak->bound);
}

// For the distance times `sign`.
static inline void raise_on_edge(Peak *peak, const Element *element, int edge, int sign)
{
    const Nearest *a = &element->corners[edge]->nearest, *b = &element->corners[edge == 2 ? 0 : edge + 1]->nearest;
    double start = sign * a->distance, end = sign * b->distance, bend = element->bends[edge];
    double first = sign * element->rises[edge][0], second = sign * element->rises[edge][1];
    double rise = max_of(first, second), least = min_of(first, second);

    // A ridge, whose sides may curve up from their tangents. A tight fillet makes one too.
    bool curves_up = sign == a->convex_sign || sign == b->convex_sign;
    double lift = !curves_up ? 0 : bend > 0 ? bend : FILLET_BEND * max_of(rise, 0);
    if (least + lift > 0) {
        double at = (second + lift) / (first + second + 2 * lift);
        raise_peak(peak, edge, at, mix(start, end, at) + (first + lift * at) * at);
    }
    if (!(rise > 0))
        return;
    bool is_convex = sign == (first > second ? a : b)->convex_sign;
    if (element->may_hide_a_surface && least + (bend > 0 ? bend : 0.5 * rise) <= 0 &&
        (is_convex || (bend > 0 && rise > 1.5 * bend))) {
        // Two surfaces cannot do this, so a third lies between them, perhaps near the end whose tangent is low.
        double at = first > second ? 0.85 : 0.15;
        raise_peak(peak, edge, at, mix(start, end, at) + 0.85 * rise + (is_convex ? 0.7 * bend : 0));
    } else if (bend == 0 || (rise < 1.5 * bend && (least <= 0 || !curves_up))) {
        // A hump at one end: an S, or a surface that curves back to meet the other.
        double at = first > second ? 0.3 : 0.7;
        raise_peak(peak, edge, at, mix(start, end, at) + 0.25 * rise);
    }
}

// Its bound is 0 if the three tangent planes meet outside the element.
static Peak peak_inside(const Element *element)
{
    const double(*rises)[2] = element->rises;
    Vec3 planes[3] = {{0, rises[0][0], rises[2][1]}, {rises[0][1], 0, rises[1][0]}, {rises[2][0], rises[1][1], 0}};
    Vec3 at = vec3_cross(vec3_sub(planes[1], planes[0]), vec3_sub(planes[2], planes[0]));
    if (!(min_of(at.x * at.y, at.x * at.z) > 0))
        return (Peak){0};
    at = vec3_scale(at, 1 / (at.x + at.y + at.z));
    Peak peak = {vec3_dot(planes[0], at), -1, {at.x, at.y, at.z}};
    for (int i = 0; i < 3; i++)
        peak.bound += peak.at[i] * element->corners[i]->nearest.distance;
    const double *bends = element->bends;
    peak.bound = fabs(peak.bound) + bends[0] * at.x * at.y + bends[1] * at.y * at.z + bends[2] * at.z * at.x;
    return peak;
}

// Returns a bound that is loose, but enough for most elements.
static double describe(Element *element)
{
    double greatest = 0, most_rise = 0, most_bend = 0;
    for (int i = 0; i < 3; i++) {
        const Sample *a = element->corners[i], *b = element->corners[i == 2 ? 0 : i + 1];
        Vec3 along = vec3_sub(b->position, a->position);
        double change = b->nearest.distance - a->nearest.distance, *rises = element->rises[i];
        rises[0] = vec3_dot(a->nearest.gradient, along) - change;
        rises[1] = change - vec3_dot(b->nearest.gradient, along);
        element->lengths_sq[i] = vec3_dot(along, along);
        element->bends[i] = (a->nearest.source != b->nearest.source) * 0.5 * element->lengths_sq[i] *
                            max_of(a->nearest.curvature, b->nearest.curvature);
        double distance = max_of(fabs(a->nearest.distance), fabs(b->nearest.distance));
        double rise = max_of(fabs(rises[0]), fabs(rises[1]));
        bool is_plain =
            element->bends[i] == 0 && max_of(a->nearest.convex_sign * rises[0], a->nearest.convex_sign * rises[1]) <= 0;
        element->bounds[i] =
            distance + (is_plain ? 0.5 : 0.85) * rise + (rises[0] * rises[1] < 0 ? 0.7 : 0.25) * element->bends[i];
        greatest = max_of(greatest, distance);
        most_rise = max_of(most_rise, rise);
        most_bend = max_of(most_bend, element->bends[i]);
    }
    return max_of(max_of(element->bounds[0], element->bounds[1]),
                  max_of(element->bounds[2], greatest + (2 * most_rise + most_bend) * (1.0 / 3)));
}

// The longest edge along which the tolerance changes, if that is longer than `shortest`; otherwise -1.
static int uneven_edge(const Element *element, double shortest)
{
    int best = -1;
    double most_sq = shortest * shortest;
    for (int edge = 0; edge < 3; edge++) {
        double a = element->corners[edge]->nearest.tolerance, b = element->corners[(edge + 1) % 3]->nearest.tolerance;
        if (max_of(a, b) > UNEVEN * min_of(a, b) && element->lengths_sq[edge] > most_sq) {
            most_sq = element->lengths_sq[edge];
            best = edge;
        }
    }
    return best;
}

// The most that need not be looked into, over the tolerance.
static double allowed_bound(const Measure *measure)
{
    double found = measure->deviation.relative;
    bool is_rough = found > TOO_FAR && measure->effort == EFFORT_VERDICT;
    return max_of(MOST_BOUND, (is_rough ? ROUGH_PRECISION : PRECISION) * found);
}

static void examine(Measure *measure, const Sample *const corners[3], int depth);

// Each part has edges half as long.
static void divide_in_four(Measure *measure, const Sample *const corners[3], int times, int depth)
{
    if (times == 0) {
        examine(measure, corners, depth);
        return;
    }
    Sample middles[3];
    for (int i = 0; i < 3; i++)
        sample_at(measure, middle_of(corners[i]->position, corners[(i + 1) % 3]->position), &middles[i]);
    divide_in_four(measure, (const Sample *[]){&middles[0], &middles[1], &middles[2]}, times - 1, depth + 1);
    for (int i = 0; i < 3; i++)
        divide_in_four(measure, (const Sample *[]){corners[i], &middles[i], &middles[(i + 2) % 3]}, times - 1,
                       depth + 1);
}

static void divide_at(Measure *measure, const Sample *const corners[3], const Peak *peak, int depth)
{
    Vec3 p = {0, 0, 0};
    if (peak->edge >= 0)
        p = vec3_mix(corners[peak->edge]->position, corners[(peak->edge + 1) % 3]->position,
                     clamp(peak->at[0], 0.01, 0.99));
    for (int i = 0; i < 3 && peak->edge < 0; i++)
        p = vec3_step(p, corners[i]->position, peak->at[i]);
    Sample middle;
    sample_at(measure, p, &middle);
    for (int i = 0; i < 3; i++)
        if (i != peak->edge)
            examine(measure, (const Sample *[]){corners[i], corners[(i + 1) % 3], &middle}, depth + 1);
}

static Peak find_peak(const Element *element, double limit)
{
    Peak peak = peak_inside(element);
    double others = 0;
    for (int edge = 0; edge < 3; edge++) {
        if (element->bounds[edge] > limit) {
            raise_on_edge(&peak, element, edge, -1);
            raise_on_edge(&peak, element, edge, 1);
        } else {
            others = max_of(others, element->bounds[edge]);
        }
    }
    // Three curved surfaces do not meet quite where their tangents do.
    const double *bends = element->bends;
    if (min_of(bends[0], min_of(bends[1], bends[2])) > 0)
        peak.bound += THREE_WAY_BEND * max_of(bends[0], max_of(bends[1], bends[2]));
    peak.bound = max_of(peak.bound, others);
    return peak;
}

static void examine(Measure *measure, const Sample *const corners[3], int depth)
{
    Deviation *deviation = &measure->deviation;
    if (!isfinite(deviation->relative))
        return;
    const Nearest *a = &corners[0]->nearest, *b = &corners[1]->nearest, *c = &corners[2]->nearest;
    double least = min_of(a->tolerance, min_of(b->tolerance, c->tolerance));
    double most = max_of(a->tolerance, max_of(b->tolerance, c->tolerance));
    double sampled = max_of(fabs(a->distance), max_of(fabs(b->distance), fabs(c->distance)));
    double allowed = allowed_bound(measure);
    // Past the end of a thin wedge, the distance grows far faster than the tangents of its sides show.
    if ((a->is_tight | b->is_tight | c->is_tight) && depth < TIGHT_DEPTH)
        allowed = min_of(allowed, max_of(TIGHT_BOUND, PRECISION * sampled / least));

    Element element;
    element.corners = corners;
    element.may_hide_a_surface = depth < HIDING_DEPTH;
    Peak peak = {.bound = describe(&element)};
    if (peak.bound > allowed * least)
        peak = find_peak(&element, allowed * least);
    // Close to where the tolerance changes, the greater one holds.
    bool must_divide = peak.bound > allowed * most;
    if (!must_divide && max_of(peak.bound, sampled) > allowed * least && depth < UNEVEN_DEPTH) {
        peak = (Peak){peak.bound, uneven_edge(&element, UNEVEN_STEP * least), {0.5}};
        must_divide = peak.edge >= 0;
    }
    if (!must_divide)
        deviation->distance = max_of(deviation->distance, peak.bound);
    else if (depth < MOST_DEPTH && measure->samples_left-- > 0)
        divide_at(measure, corners, &peak, depth);
}

static void glance(Measure *measure, const Vec3 corners[3])
{
    Sample sample;
    Vec3 center = vec3_mix(middle_of(corners[0], corners[1]), corners[2], 1.0 / 3);
    sample_at(measure, center, &sample);
    for (int i = 0; i < 3; i++) {
        sample_at(measure, middle_of(corners[i], corners[(i + 1) % 3]), &sample);
        sample_at(measure, vec3_mix(corners[i], center, 0.4), &sample);
    }
}

Deviation deviation_of(Cursor *cursor, DeviationMemo *memo, const Vec3 corners[3], double cell, Effort effort)
{
    Measure measure = {cursor, memo, effort, .deviation.worst = corners[0]};
    if (effort == EFFORT_GLANCE) {
        glance(&measure, corners);
        return measure.deviation;
    }
    Sample samples[3];
    double longest = 0;
    bool is_tight = false;
    for (int i = 0; i < 3; i++) {
        longest = max_of(longest, vec3_distance(corners[i], corners[(i + 1) % 3]));
        sample_at(&measure, corners[i], &samples[i]);
        is_tight |= samples[i].nearest.is_tight;
    }
    measure.samples_left = effort == EFFORT_MAXIMUM ? MAXIMUM_SAMPLES : VERDICT_SAMPLES;
    int times = is_tight || longest > 2 * LONGEST_STEP * cell ? 2 : 1;
    divide_in_four(&measure, (const Sample *[]){&samples[0], &samples[1], &samples[2]}, times, 0);
    return measure.deviation;
}
