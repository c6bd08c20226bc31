// Branch and bound. A grid divides the triangle into 16. Between the samples the distance stays under their tangent
// planes, both where it is smooth and where it has a ridge, as over a crease or a pit. So each part is sampled where
// those planes meet, and divided there, until what they allow is within the tolerance or no more than has been found.
#include "mesh/remesh/deviation.h"

// Of the tolerance.
#define MOST_BOUND 0.99
#define MOST_BEND 0.5 // how far one surface can curve away from its tangent plane, within a part of the grid

#define PRECISION 1.01 // of the greatest sample
#define ROUGH_PRECISION 1.15
#define LONGEST_STEP 2.0 // between samples, in cells,
#define LEAST_STEP 0.1   // or of the triangle's longest edge if that is more
enum { GRID = 4, MOST_DEPTH = 12, VERDICT_SAMPLES = 200, MAXIMUM_SAMPLES = 5000 };

typedef struct {
    Vec3 position;
    Nearest nearest;
} Sample;

typedef struct {
    Cursor *cursor;
    Effort effort;
    double step_sq;
    int samples_left;
    Deviation deviation;
} Measure;

static Sample record(Measure *measure, Vec3 p, Nearest nearest)
{
    Deviation *deviation = &measure->deviation;
    double distance = fabs(nearest.distance);
    deviation->distance = max_of(deviation->distance, distance);
    if (distance > deviation->relative * nearest.tolerance) {
        deviation->relative = distance / nearest.tolerance;
        deviation->worst = p;
    }
    return (Sample){p, nearest};
}

static Sample sample_at(Measure *measure, Vec3 p)
{
    return record(measure, p, nearest_find(measure->cursor, p));
}

// Where the distance may be greatest between some samples.
typedef struct {
    double bound; // on its size there
    Vec3 position;
} Peak;

static double tangent_at(const Sample *from, const Sample *to)
{
    return from->nearest.distance + vec3_dot(from->nearest.gradient, vec3_sub(to->position, from->position));
}

// On either side of a ridge, the distance can curve up from its tangent.
static double bend_between(const Sample *a, const Sample *b)
{
    Vec3 along = vec3_sub(b->position, a->position);
    return min_of(0.5 * vec3_dot(along, along) / min_of(a->nearest.radius, b->nearest.radius),
                  MOST_BEND * max_of(a->nearest.tolerance, b->nearest.tolerance));
}

static Peak peak_on_edge(const Sample *a, const Sample *b)
{
    double start = a->nearest.distance, end = b->nearest.distance, bound = 0, at = 0.5;
    double rises[2] = {tangent_at(a, b) - end, tangent_at(b, a) - start}; // of each tangent over the chord
    double bend = a->nearest.source == b->nearest.source ? 0 : bend_between(a, b);
    for (int sign = -1; sign <= 1; sign += 2) {
        double first = sign * rises[0] + bend, second = sign * rises[1] + bend, meeting, height;
        if (first > 0 && second > 0) {
            meeting = second / (first + second);
            height = first * meeting;
        } else if (bend == 0 && (first > 0 || second > 0)) { // It is an S, which a cubic would take to 4/27 of this.
            meeting = first > 0 ? 0.3 : 0.7;
            height = 0.25 * max_of(first, second);
        } else {
            continue;
        }
        if (sign * mix(start, end, meeting) + height > bound) {
            bound = sign * mix(start, end, meeting) + height;
            at = meeting;
        }
    }
    return (Peak){bound, vec3_mix(a->position, b->position, clamp(at, 0.01, 0.99))};
}

// Its bound is 0 if the three tangent planes meet outside the part.
static Peak peak_inside(const Sample *const at[3])
{
    Vec3 planes[3]; // by their values at the corners
    for (int i = 0; i < 3; i++)
        planes[i] = (Vec3){tangent_at(at[i], at[0]), tangent_at(at[i], at[1]), tangent_at(at[i], at[2])};
    Vec3 weights = vec3_cross(vec3_sub(planes[1], planes[0]), vec3_sub(planes[2], planes[0]));
    if (!(weights.x * weights.y > 0 && weights.x * weights.z > 0))
        return (Peak){0};
    weights = vec3_scale(weights, 1 / (weights.x + weights.y + weights.z));
    Sample peak = *at[0];
    peak.position = vec3_step(vec3_step(vec3_scale(at[0]->position, weights.x), at[1]->position, weights.y),
                              at[2]->position, weights.z);
    double bend = INFINITY;
    for (int i = 0; i < 3; i++)
        bend = at[i]->nearest.source == at[(i + 1) % 3]->nearest.source ? 0 : min_of(bend, bend_between(at[i], &peak));
    return (Peak){fabs(vec3_dot(planes[0], weights)) + bend, peak.position};
}

// The most that need not be looked into, over the tolerance.
static double allowed_bound(const Measure *measure)
{
    double found = measure->deviation.relative;
    bool is_rough = found > TOO_FAR && measure->effort == EFFORT_VERDICT;
    return max_of(MOST_BOUND, (is_rough ? ROUGH_PRECISION : PRECISION) * found);
}

static void examine(Measure *measure, const Sample *const at[3], int depth)
{
    if (!isfinite(measure->deviation.relative))
        return;
    double most = allowed_bound(measure), greatest = 0, excess = 1;
    int chosen = -1; // an edge, or 3 for the inside
    Vec3 position = {0, 0, 0};
    for (int i = 0; i < 4; i++) {
        const Sample *a = at[i % 3], *b = at[(i + 1) % 3];
        Peak peak = i < 3 ? peak_on_edge(a, b) : peak_inside(at);
        double tolerance = min_of(a->nearest.tolerance, b->nearest.tolerance);
        double limit = most * (i < 3 ? tolerance : min_of(tolerance, at[2]->nearest.tolerance));
        greatest = max_of(greatest, peak.bound);
        Vec3 along = vec3_sub(b->position, a->position);
        if (i < 3 &&
            vec3_dot(along, along) > measure->step_sq) // Anything may lie between samples that are cells apart.
            peak = (Peak){1e3 * limit * vec3_dot(along, along) / measure->step_sq, vec3_step(a->position, along, 0.5)};
        if (peak.bound > excess * limit) {
            excess = peak.bound / limit;
            chosen = i;
            position = peak.position;
        }
    }
    if (chosen < 0) {
        measure->deviation.distance = max_of(measure->deviation.distance, greatest);
    } else if (depth < MOST_DEPTH && measure->samples_left-- > 0) {
        Sample middle = sample_at(measure, position);
        for (int i = 0; i < 3; i++)
            if (i != chosen)
                examine(measure, (const Sample *[]){at[i], at[(i + 1) % 3], &middle}, depth + 1);
    }
}

// points[i][j] is i steps toward corner 1 and j steps toward corner 2.
typedef struct {
    Sample points[GRID + 1][GRID + 1];
} Grid;

// Edge i runs from corner i to the next.
static Sample *point_on_edge(Grid *grid, int edge, int step)
{
    return edge == 0   ? &grid->points[step][0]
           : edge == 1 ? &grid->points[GRID - step][step]
                       : &grid->points[0][GRID - step];
}

static Sample recall_vertex(Measure *measure, DeviationMemo *memo, uint32_t vertex, Vec3 p)
{
    if (!memo)
        return sample_at(measure, p);
    struct VertexSlot *slot = &memo->vertices[vertex % MEMO_SLOTS];
    if (slot->vertex != vertex + 1)
        *slot = (struct VertexSlot){vertex + 1, nearest_find(measure->cursor, p)};
    return record(measure, p, slot->nearest);
}

static void recall_edge(Measure *measure, DeviationMemo *memo, const uint32_t vertices[3], int edge, Grid *grid)
{
    uint32_t a = vertices[edge], b = vertices[(edge + 1) % 3], from = a < b ? a : b, to = a < b ? b : a;
    struct EdgeSlot unkept, *slot = &unkept;
    if (memo)
        slot = &memo->edges[((from * 2654435761U + to) * 2246822519U >> 16) % MEMO_SLOTS];
    bool is_known = memo && slot->from == from && slot->to == to;
    slot->from = from;
    slot->to = to;
    Vec3 start = point_on_edge(grid, edge, a < b ? 0 : GRID)->position;
    Vec3 end = point_on_edge(grid, edge, a < b ? GRID : 0)->position;
    for (int step = 1; step < GRID; step++) {
        Vec3 p = vec3_mix(start, end, (double)step / GRID);
        if (!is_known)
            slot->quarters[step - 1] = nearest_find(measure->cursor, p);
        *point_on_edge(grid, edge, a < b ? step : GRID - step) = record(measure, p, slot->quarters[step - 1]);
    }
}

static Measure start_measure(Cursor *cursor, const Vec3 corners[3], double cell, Effort effort)
{
    double step = LONGEST_STEP * cell;
    for (int i = 0; i < 3; i++)
        step = max_of(step, LEAST_STEP * vec3_distance(corners[i], corners[(i + 1) % 3]));
    return (Measure){cursor, effort, step * step, effort == EFFORT_MAXIMUM ? MAXIMUM_SAMPLES : VERDICT_SAMPLES,
                     .deviation.worst = corners[0]};
}

static Deviation measure_face(Measure measure, DeviationMemo *memo, const uint32_t vertices[3], const Vec3 corners[3])
{
    Grid grid;
    for (int i = 0; i < 3; i++)
        *point_on_edge(&grid, i, 0) = recall_vertex(&measure, memo, vertices[i], corners[i]);
    for (int edge = 0; edge < 3; edge++)
        recall_edge(&measure, memo, vertices, edge, &grid);
    Sample(*at)[GRID + 1] = grid.points;
    for (int i = 1; i < GRID; i++)
        for (int j = 1; i + j < GRID; j++)
            at[i][j] =
                sample_at(&measure, vec3_mix(at[i][0].position, at[i][GRID - i].position, (double)j / (GRID - i)));
    for (int i = 0; i < GRID; i++) {
        for (int j = 0; i + j < GRID; j++) {
            examine(&measure, (const Sample *[]){&at[i][j], &at[i + 1][j], &at[i][j + 1]}, 0);
            if (i + j + 1 < GRID)
                examine(&measure, (const Sample *[]){&at[i + 1][j + 1], &at[i][j + 1], &at[i + 1][j]}, 0);
        }
    }
    return measure.deviation;
}

static Deviation glance(Cursor *cursor, const Vec3 corners[3])
{
    Measure measure = {cursor, .deviation.worst = corners[0]};
    for (int i = 0; i < 3; i++)
        sample_at(&measure, vec3_mix(corners[i], corners[(i + 1) % 3], 0.5));
    Vec3 center = vec3_mix(vec3_mix(corners[0], corners[1], 0.5), corners[2], 1.0 / 3);
    for (int i = 0; i < 3; i++)
        sample_at(&measure, vec3_mix(corners[i], center, 0.4));
    sample_at(&measure, center);
    return measure.deviation;
}

Deviation deviation_of(Cursor *cursor, const Vec3 corners[3], double cell, Effort effort)
{
    return effort == EFFORT_GLANCE
               ? glance(cursor, corners)
               : measure_face(start_measure(cursor, corners, cell, effort), NULL, (uint32_t[]){0, 1, 2}, corners);
}

Deviation deviation_of_face(Cursor *cursor, DeviationMemo *memo, const uint32_t vertices[3], const Vec3 corners[3],
                            double cell)
{
    return measure_face(start_measure(cursor, corners, cell, EFFORT_VERDICT), memo, vertices, corners);
}
