// Source: Piegl and Tiller, The NURBS Book, for de Boor's algorithm and cubic interpolation.
#include "io/dxf/spline.h"

enum { MAX_HALVINGS = 20 }; // of one knot span; only a cusp or an extreme weight comes near it

typedef struct {
    const Spline *spline;
    size_t span;     // the index of its first knot
    double rounding; // a distance that is no feature of the curve
    ChordSink sink;
} Flattener;

// A piece of the curve, with the points at its start, middle and end.
typedef struct {
    double start, end;
    Vec3 points[3];
} Stretch;

bool spline_is_valid(const Spline *spline)
{
    if (spline->degree < 1 || spline->degree > SPLINE_MAX_DEGREE || spline->count <= spline->degree)
        return false;
    for (size_t i = 0; i < spline->count + spline->degree; i++)
        if (spline->knots[i + 1] < spline->knots[i] ||
            (spline->weights && i < spline->count && !(spline->weights[i] > 1e-100)))
            return false;
    return true;
}

// De Boor's algorithm. Points are mixed as they are, not times their weights, so a clamped end is exact.
static Vec3 evaluate(const Flattener *flattener, double t)
{
    const Spline *spline = flattener->spline;
    size_t degree = spline->degree, first = flattener->span - degree;
    Vec3 points[SPLINE_MAX_DEGREE + 1];
    double weights[SPLINE_MAX_DEGREE + 1];
    for (size_t i = 0; i <= degree; i++) {
        points[i] = spline->points[first + i];
        weights[i] = spline->weights ? spline->weights[first + i] : 1;
    }
    for (size_t level = 1; level <= degree; level++) {
        for (size_t i = degree; i >= level; i--) {
            double low = spline->knots[first + i], high = spline->knots[first + i + degree + 1 - level];
            double along = (t - low) / (high - low), share = along * weights[i];
            weights[i] = (1 - along) * weights[i - 1] + share;
            share /= weights[i];
            if (share < 1)
                points[i] = vec3_step(points[i - 1], vec3_sub(points[i], points[i - 1]), share);
        }
    }
    return points[degree];
}

static double distance_to_chord(Vec3 point, Vec3 from, Vec3 to)
{
    Vec3 chord = vec3_sub(to, from), offset = vec3_sub(point, from);
    double length_sq = vec3_dot(chord, chord);
    return vec3_distance(offset,
                         vec3_scale(chord, length_sq > 0 ? clamp(vec3_dot(offset, chord) / length_sq, 0, 1) : 0));
}

// Halves the stretch until its quarter points lie by its chord. The middle alone would miss an S.
static bool flatten_stretch(const Flattener *flattener, const Stretch *stretch, int halvings)
{
    const double sag_per_length = 1.001 * PI / (4 * CHORDS_PER_CIRCLE); // of a circle's chord
    const Vec3 *points = stretch->points;
    double middle = (stretch->start + stretch->end) / 2;
    Stretch halves[] = {
        {stretch->start, middle, {points[0], evaluate(flattener, (stretch->start + middle) / 2), points[1]}},
        {middle, stretch->end, {points[1], evaluate(flattener, (middle + stretch->end) / 2), points[2]}}};
    double sag = distance_to_chord(points[1], points[0], points[2]);
    for (int i = 0; i < 2; i++)
        sag = max_of(sag, distance_to_chord(halves[i].points[1], points[0], points[2]));
    if (halvings < MAX_HALVINGS && sag > sag_per_length * vec3_distance(points[0], points[2]) + flattener->rounding)
        return flatten_stretch(flattener, &halves[0], halvings + 1) &&
               flatten_stretch(flattener, &halves[1], halvings + 1);
    return vec3_equal(points[0], points[2]) || flattener->sink.add(flattener->sink.context, points[0], points[2]);
}

static double rounding_of_span(const Spline *spline, size_t span)
{
    double size = 0;
    for (size_t i = span - spline->degree; i < span; i++)
        size = max_of(size, vec3_distance(spline->points[i], spline->points[span]));
    return 1e-7 * size + 1e-13 * vec3_length(spline->points[span]);
}

bool spline_flatten(const Spline *spline, ChordSink sink)
{
    Flattener flattener = {.spline = spline, .sink = sink};
    Vec3 reached = spline->points[0];
    for (size_t span = spline->degree; span < spline->count; span++) {
        Stretch whole = {.start = spline->knots[span], .end = spline->knots[span + 1]};
        if (whole.start == whole.end)
            continue;
        flattener.span = span;
        flattener.rounding = rounding_of_span(spline, span);
        whole.points[0] = evaluate(&flattener, whole.start);
        if (vec3_distance(whole.points[0], reached) <= flattener.rounding) // Otherwise repeated knots break the curve.
            whole.points[0] = reached;
        whole.points[1] = evaluate(&flattener, (whole.start + whole.end) / 2);
        whole.points[2] = reached = evaluate(&flattener, whole.end);
        if (!flatten_stretch(&flattener, &whole, 0))
            return false;
    }
    return true;
}

// The tangent at a point that makes the curvature continuous there, given the tangents at its neighbours.
static Vec3 tangent_at(const FitSpline *fit, const Vec3 *tangents, size_t i)
{
    size_t before = (i + fit->count - 1) % fit->count, after = (i + 1) % fit->count;
    Vec3 in = vec3_sub(fit->points[i], fit->points[before]), out = vec3_sub(fit->points[after], fit->points[i]);
    bool is_end = !fit->closed && (i == 0 || after == 0);
    if (is_end && vec3_length(fit->end_tangents[i > 0]) > 0)
        return vec3_normalize(fit->end_tangents[i > 0]);
    double share_out = is_end ? i == 0 : vec3_length(in) / (vec3_length(in) + vec3_length(out));
    Vec3 from_in = vec3_step(vec3_scale(tangents[before], -0.5), vec3_normalize(in), 1.5);
    Vec3 from_out = vec3_step(vec3_scale(tangents[after], -0.5), vec3_normalize(out), 1.5);
    return vec3_mix(from_in, from_out, share_out);
}

bool spline_flatten_fit(const FitSpline *fit, Vec3 *tangents, ChordSink sink)
{
    // Gauss-Seidel: each sweep at least halves the error, for loops as for open curves.
    enum { SWEEPS = 40 };
    for (size_t i = 0; i < fit->count; i++)
        tangents[i] = (Vec3){0, 0, 0};
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (size_t i = 0; i < fit->count; i++)
            tangents[i] = tangent_at(fit, tangents, i);
    for (size_t i = 0; i + !fit->closed < fit->count; i++) {
        static const double bezier_knots[] = {0, 0, 0, 0, 1, 1, 1, 1};
        size_t next = (i + 1) % fit->count;
        Vec3 from = fit->points[i], to = fit->points[next];
        double third = vec3_distance(from, to) / 3;
        Vec3 points[] = {from, vec3_step(from, tangents[i], third), vec3_step(to, tangents[next], -third), to};
        if (!spline_flatten(&(Spline){.degree = 3, .count = 4, .points = points, .knots = bezier_knots}, sink))
            return false;
    }
    return true;
}
