// The SPLINE entity, and the HELIX, which starts with one.
#include "io/dxf/dxf_entities.h"

#include "base/allocate.h"
#include "io/dxf/spline.h"

enum { CLOSED = 1, PERIODIC = 2 };

// Each array has room for all the record's points or numbers, and for what closing a loop adds.
typedef struct {
    DxfRecord *record;
    DxfSegments *segments;
    uint32_t layer;
    bool closed;
    Vec3 *controls, *fits;
    double *knots, *weights;
    size_t control_count, fit_count, knot_count, weight_count;
} SplineReader;

static bool add_chord(void *context, Vec3 from, Vec3 to)
{
    const SplineReader *spline = context;
    return dxf_add_segment(spline->record->reader, spline->segments,
                           (DxfSegment){.ends = {from, to}, .layer = spline->layer});
}

static void read_lists(SplineReader *spline)
{
    DxfRecord *record = spline->record;
    for (size_t i = 0; i < record->count; i++) {
        int code = record->tags[i].code;
        if (code == DXF_SUBCLASS && span_is(record->tags[i].value, "AcDbHelix")) // It uses the same codes again.
            break;
        if (code == 10)
            spline->controls[spline->control_count++] = dxf_point_at(record, i);
        if (code == 11)
            spline->fits[spline->fit_count++] = dxf_point_at(record, i);
        if (code == 40)
            spline->knots[spline->knot_count++] = dxf_number_at(record, i);
        if (code == 41)
            spline->weights[spline->weight_count++] = dxf_number_at(record, i);
    }
}

// A loop may come as one period, with a knot for each point and one more. Its start is then repeated.
static void unroll_period(SplineReader *spline, size_t degree)
{
    size_t count = spline->control_count;
    double *knots = spline->knots, period = knots[count] - knots[0];
    memmove(knots + degree, knots, (count + 1) * sizeof *knots);
    for (size_t i = 0; i < degree; i++) {
        spline->controls[count + i] = spline->controls[i];
        spline->weights[count + i] = spline->weights[i];
        knots[degree - 1 - i] = knots[degree - 1 - i + count] - period;
        knots[count + degree + 1 + i] = knots[degree + 1 + i] + period;
    }
    spline->control_count += degree;
    spline->knot_count += 2 * degree;
}

static bool add_by_control_points(SplineReader *spline, size_t degree)
{
    size_t count = spline->control_count;
    if (degree > SPLINE_MAX_DEGREE || count < degree || (spline->weight_count > 0 && spline->weight_count != count))
        return true;
    if (spline->knot_count == 0) { // Then they are uniform.
        spline->knot_count = spline->closed ? count + 1 : count + degree + 1;
        for (size_t i = 0; i < spline->knot_count; i++)
            spline->knots[i] = spline->closed ? (double)i : clamp((double)i, (double)degree, (double)count);
    }
    if (spline->closed && spline->knot_count == count + 1)
        unroll_period(spline, degree);
    Spline curve = {degree, spline->control_count, spline->controls, spline->weight_count > 0 ? spline->weights : NULL,
                    spline->knots};
    return spline->knot_count != curve.count + degree + 1 || !spline_is_valid(&curve) ||
           spline_flatten(&curve, (ChordSink){add_chord, spline});
}

static bool add_by_fit_points(SplineReader *spline)
{
    const Vec3 none = {0, 0, 0};
    FitSpline fit = {.points = spline->fits,
                     .end_tangents = {dxf_point(spline->record, 12, none), dxf_point(spline->record, 13, none)}};
    for (size_t i = 0; i < spline->fit_count; i++)
        if (i == 0 || vec3_distance(spline->fits[i], spline->fits[fit.count - 1]) > 0)
            spline->fits[fit.count++] = spline->fits[i];
    if (spline->closed && fit.count > 1 && vec3_distance(fit.points[0], fit.points[fit.count - 1]) == 0)
        fit.count--;
    fit.closed = spline->closed && fit.count > 2;
    return fit.count < 2 || spline_flatten_fit(&fit, spline->controls, (ChordSink){add_chord, spline});
}

bool dxf_add_spline(DxfRecord *record, uint32_t layer, DxfSegments *segments)
{
    size_t room = record->count + 2 * (size_t)SPLINE_MAX_DEGREE + 2, first = segments->count;
    SplineReader spline = {.record = record,
                           .segments = segments,
                           .layer = layer,
                           .closed = dxf_integer(record, 70, 0) & (CLOSED | PERIODIC),
                           .controls = allocate_zeroed(room, sizeof(Vec3)),
                           .fits = allocate_zeroed(room, sizeof(Vec3)),
                           .knots = allocate_zeroed(room, sizeof(double)),
                           .weights = allocate_zeroed(room, sizeof(double))};
    bool ok =
        (spline.controls && spline.fits && spline.knots && spline.weights) || reader_out_of_memory(record->reader);
    if (ok) {
        read_lists(&spline);
        size_t degree = (size_t)max_of(dxf_integer(record, 71, 3), 0);
        ok = !record->broken && add_by_control_points(&spline, degree) &&
             (segments->count > first || add_by_fit_points(&spline));
    }
    if (segments->count > first)
        segments->items[first].is_inexact[0] = segments->items[segments->count - 1].is_inexact[1] = true;
    free(spline.controls);
    free(spline.fits);
    free(spline.knots);
    free(spline.weights);
    return ok;
}
