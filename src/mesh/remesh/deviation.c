// Branch and bound. Between samples the distance stays under their tangent planes, both where it is smooth and where it
// has a ridge, as over a crease or a pit. So each part of the triangle is sampled where those planes meet, and divided
// there, until what they allow is within the tolerance or no more than has been found.
#include "mesh/remesh/deviation.h"

#include <string.h>

#define MOST_BOUND 0.99 // of the tolerance
#define PRECISION 1.01  // of the greatest sample
#define ROUGH_PRECISION 1.15
#define LONGEST_STEP 0.6 // between samples, in cells, as a bump that tangents do not show could lie between them
#define LEAST_STEP 0.26  // of the triangle's longest edge, however small the cells are
enum { MOST_DEPTH = 14, VERDICT_SAMPLES = 300, MAXIMUM_SAMPLES = 5000 };

typedef DeviationSample Sample;

typedef struct {
    Cursor *cursor;
    DeviationMemo *memo;
    Effort effort;
    double step_sq;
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
    double rises[3][2]; // of the tangent at each end of an edge, over the sample at its other end
    double lengths_sq[3];
    double bends[3]; // the most that a surface can curve from its tangent along an edge; 0 if no ridge crosses it
} Element;

// Where the distance may be greatest.
typedef struct {
    double bound;      // on its size there
    double weights[3]; // of the corners
} Peak;

static void raise_peak(Peak *peak, int edge, double at, double bound)
{
    if (bound <= peak->bound)
        return;
    *peak = (Peak){.bound = bound};
    peak->weights[(edge + 1) % 3] = clamp(at, 0.01, 0.99);
    peak->weights[edge] = 1 - peak->weights[(edge + 1) % 3];
}

static Peak peak_on_edge(const Element *element, int edge)
{
    const Nearest *a = &element->corners[edge]->nearest, *b = &element->corners[(edge + 1) % 3]->nearest;
    double bend = element->bends[edge];
    Peak peak = {0};
    for (int sign = -1; sign <= 1; sign += 2) {
        double start = sign * a->distance, end = sign * b->distance;
        double first = sign * element->rises[edge][0], second = sign * element->rises[edge][1];
        if (first + bend > 0 && second + bend > 0) {
            double at = (second + bend) / (first + second + 2 * bend);
            raise_peak(&peak, edge, at, mix(start, end, at) + (first + bend * at) * at);
        }
        // A hump at one end: an S, or a surface that curves back to meet the other.
        double rise = max_of(first, second), at = first > 0 ? 0.3 : 0.7;
        if (first * second <= 0 && (bend == 0 || rise < 1.5 * bend))
            raise_peak(&peak, edge, at, mix(start, end, at) + 0.25 * rise);
    }
    // The lesser tolerance may hold for almost all of the way.
    if (max_of(a->tolerance, b->tolerance) > 1.2 * min_of(a->tolerance, b->tolerance))
        raise_peak(&peak, edge, 0.5, max_of(fabs(a->distance), fabs(b->distance)));
    return peak;
}

// Its bound is 0 if the three tangent planes meet outside the element.
static Peak peak_inside(const Element *element)
{
    const double(*rises)[2] = element->rises;
    Vec3 planes[3] = {{0, rises[0][0], rises[2][1]}, {rises[0][1], 0, rises[1][0]}, {rises[2][0], rises[1][1], 0}};
    Vec3 at = vec3_cross(vec3_sub(planes[1], planes[0]), vec3_sub(planes[2], planes[0]));
    if (!(at.x * at.y > 0 && at.x * at.z > 0))
        return (Peak){0};
    at = vec3_scale(at, 1 / (at.x + at.y + at.z));
    Peak peak = {vec3_dot(planes[0], at), {at.x, at.y, at.z}};
    for (int i = 0; i < 3; i++)
        peak.bound += peak.weights[i] * element->corners[i]->nearest.distance;
    const double *bends = element->bends;
    peak.bound = fabs(peak.bound) + bends[0] * at.x * at.y + bends[1] * at.y * at.z + bends[2] * at.z * at.x;
    return peak;
}

// Returns a bound that is loose, but enough for most elements.
static double describe(Element *element)
{
    double greatest = 0, rise = 0, bend = 0;
    for (int i = 0; i < 3; i++) {
        const Sample *a = element->corners[i], *b = element->corners[i == 2 ? 0 : i + 1];
        Vec3 along = vec3_sub(b->position, a->position);
        double change = b->nearest.distance - a->nearest.distance, *rises = element->rises[i];
        rises[0] = vec3_dot(a->nearest.gradient, along) - change;
        rises[1] = change - vec3_dot(b->nearest.gradient, along);
        element->lengths_sq[i] = vec3_dot(along, along);
        element->bends[i] = a->nearest.source == b->nearest.source
                                ? 0
                                : 0.5 * element->lengths_sq[i] / min_of(a->nearest.radius, b->nearest.radius);
        greatest = max_of(greatest, fabs(a->nearest.distance));
        rise = max_of(rise, max_of(fabs(rises[0]), fabs(rises[1])));
        bend = max_of(bend, element->bends[i]);
    }
    return greatest + (2 * rise + bend) * (1.0 / 3);
}

// The most that need not be looked into, over the tolerance.
static double allowed_bound(const Measure *measure)
{
    double found = measure->deviation.relative;
    bool is_rough = found > TOO_FAR && measure->effort == EFFORT_VERDICT;
    return max_of(MOST_BOUND, (is_rough ? ROUGH_PRECISION : PRECISION) * found);
}

static void examine(Measure *measure, const Sample *const corners[3], int depth);

static void divide_in_four(Measure *measure, const Sample *const corners[3], int depth)
{
    Sample middles[3];
    for (int i = 0; i < 3; i++)
        sample_at(measure, middle_of(corners[i]->position, corners[(i + 1) % 3]->position), &middles[i]);
    examine(measure, (const Sample *[]){&middles[0], &middles[1], &middles[2]}, depth + 1);
    for (int i = 0; i < 3; i++)
        examine(measure, (const Sample *[]){corners[i], &middles[i], &middles[(i + 2) % 3]}, depth + 1);
}

static void divide_at(Measure *measure, const Sample *const corners[3], const double weights[3], int depth)
{
    Vec3 p = {0, 0, 0};
    for (int i = 0; i < 3; i++)
        p = vec3_step(p, corners[i]->position, weights[i]);
    Sample middle;
    sample_at(measure, p, &middle);
    for (int i = 0; i < 3; i++)
        if (weights[(i + 2) % 3] > 0)
            examine(measure, (const Sample *[]){corners[i], corners[(i + 1) % 3], &middle}, depth + 1);
}

static void examine(Measure *measure, const Sample *const corners[3], int depth)
{
    Deviation *deviation = &measure->deviation;
    if (!isfinite(deviation->relative))
        return;
    Element element;
    element.corners = corners;
    Peak peak = {.bound = describe(&element)};
    if (max_of(element.lengths_sq[0], max_of(element.lengths_sq[1], element.lengths_sq[2])) > measure->step_sq) {
        divide_in_four(measure, corners, depth);
        return;
    }
    double limit =
        allowed_bound(measure) *
        min_of(corners[0]->nearest.tolerance, min_of(corners[1]->nearest.tolerance, corners[2]->nearest.tolerance));
    if (peak.bound > limit) {
        peak = peak_inside(&element);
        for (int edge = 0; edge < 3; edge++) {
            Peak other = peak_on_edge(&element, edge);
            peak = other.bound > peak.bound ? other : peak;
        }
    }
    if (!(peak.bound > limit))
        deviation->distance = max_of(deviation->distance, peak.bound);
    else if (depth < MOST_DEPTH && measure->samples_left-- > 0)
        divide_at(measure, corners, peak.weights, depth);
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
    double step = LONGEST_STEP * cell;
    for (int i = 0; i < 3; i++) {
        step = max_of(step, LEAST_STEP * vec3_distance(corners[i], corners[(i + 1) % 3]));
        sample_at(&measure, corners[i], &samples[i]);
    }
    measure.step_sq = step * step;
    measure.samples_left = effort == EFFORT_MAXIMUM ? MAXIMUM_SAMPLES : VERDICT_SAMPLES;
    divide_in_four(&measure, (const Sample *[]){&samples[0], &samples[1], &samples[2]}, 0);
    return measure.deviation;
}
