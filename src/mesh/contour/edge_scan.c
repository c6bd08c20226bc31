#include "mesh/contour/edge_scan.h"

#include "field/shape/part.h"

#define END_MARGIN 1e-4  // of the edge, so that no two vertices coincide
#define STEP 0.3         // of the cell
#define STEP_IN_THIN 0.6 // of the thinnest wall or gap, so that a sample falls in each
enum { MOST_SAMPLES = 600, MOST_CROSSINGS = 8, CHASES = 5, ROOT_STEPS = 40 };
// How many splits may lead up to a point: to follow creases, and to find walls and gaps.
enum { CREASE_GENERATIONS = 20, MOST_GENERATIONS = 26 };

typedef struct {
    const Edge *edge;
    Vec3 along;
    double length, step;
    EdgeSample samples[MOST_SAMPLES]; // in order
    int count, taken;
} Scan;

static EdgeSample sample_at(const Edge *edge, double at)
{
    return (EdgeSample){at, cell_field_at(edge->octree, edge->leaf.field, vec3_mix(edge->from, edge->to, at))};
}

static bool is_inside(const EdgeSample *sample)
{
    return sample->surface.value < 0;
}

// Where the field comes nearest to changing sign between two samples of one sign, going by their tangents, or a
// negative number if it clearly does not.
static double likely_turn(const Scan *scan, const EdgeSample *a, const EdgeSample *b)
{
    double sign = is_inside(a) ? -1 : 1, width = b->at - a->at;
    double falls = -sign * vec3_dot(a->surface.gradient, scan->along);
    double rises = sign * vec3_dot(b->surface.gradient, scan->along);
    if (falls <= 0 || rises <= 0)
        return -1;
    double at = (fabs(a->surface.value) - fabs(b->surface.value) + rises * width) / (falls + rises);
    if (fabs(a->surface.value) - falls * at > 0.05 * width * scan->length)
        return -1;
    return a->at + clamp(at, 0.02 * width, 0.98 * width);
}

// Parts are convex.
static bool is_within_one_part(const Edge *edge, const EdgeSample *a, const EdgeSample *b)
{
    const Shape *shape = edge->octree->shape;
    return is_inside(a) && is_inside(b) && a->surface.source == b->surface.source && !shape_is_carved(shape) &&
           shape->swell == 0;
}

// Adds the samples strictly between a and b. The field's slope is at most about 1.
static void scan_between(Scan *scan, const EdgeSample *a, const EdgeSample *b, int chases)
{
    double length = (b->at - a->at) * scan->length, at = 0.5 * (a->at + b->at);
    bool same_side = is_inside(a) == is_inside(b);
    if (fabs(a->surface.value) + fabs(b->surface.value) >= length || scan->taken == MOST_SAMPLES)
        return;
    // With an end outside, the depth of such a stretch matters, as the edge may be split there.
    if (is_inside(&scan->edge->ends[0]) && is_inside(&scan->edge->ends[1]) && is_within_one_part(scan->edge, a, b))
        return;
    if (length <= scan->step) {
        if (!same_side || chases-- == 0 || (at = likely_turn(scan, a, b)) < 0)
            return;
    }
    EdgeSample middle = sample_at(scan->edge, at);
    scan->taken++;
    scan_between(scan, a, &middle, chases);
    scan->samples[scan->count++] = middle;
    scan_between(scan, &middle, b, chases);
}

typedef struct {
    EdgeSample root;
    const EdgeSample *after; // the next sample
} Crossing;

static Crossing crossing_before(const Edge *edge, const EdgeSample *after)
{
    Edge part = *edge;
    part.ends[0] = after[-1];
    part.ends[1] = after[0];
    return (Crossing){edge_find_root(&part), after};
}

// The sample between two crossings that is furthest on the side that the first leads to.
static const EdgeSample *deepest_between(const Crossing *in, const Crossing *out)
{
    const EdgeSample *deepest = in->after;
    for (const EdgeSample *sample = in->after; sample < out->after; sample++)
        if (is_inside(sample) == is_inside(in->after) && fabs(sample->surface.value) > fabs(deepest->surface.value))
            deepest = sample;
    return deepest;
}

// Whether the stretch between two crossings is only a film, or a graze of one smooth surface. A graze counts in a union
// and beside a wall or a gap, where other edges can pass over it and make a false handle. Splits that follow corners
// can go on for ever there, so the last generations are only for the walls and gaps themselves.
static bool is_negligible(const Edge *edge, const Crossing *in, const Crossing *out, int generation)
{
    const Octree *octree = edge->octree;
    Tangent a = tangent_of(octree->shape, &in->root.surface), b = tangent_of(octree->shape, &out->root.surface);
    double depth = fabs(deepest_between(in, out)->surface.value);
    if (depth < 0.5 * octree->accuracy.gap || generation >= MOST_GENERATIONS)
        return true;
    if (generation >= CREASE_GENERATIONS)
        return tangent_cosine(&a, &b) > -0.8;
    return tangents_agree(&a, &b) && edge->leaf.kind < CELL_THIN && !leaf_is_union(edge->leaf);
}

// The stretches of an edge that are inside each part, in the order of their starts, and from 0 to 1. There are none if
// one part holds it all.
static int list_spans(const Scan *scan, Interval spans[MOST_UNION_PARTS])
{
    const Edge *edge = scan->edge;
    const Shape *shape = edge->octree->shape;
    Ray ray = {edge->from, vec3_scale(scan->along, 1 / scan->length)};
    const CellField *field = edge->leaf.field;
    float entries[MOST_LISTED], exits[MOST_LISTED];
    bool is_packed = field->pack && field->count <= MOST_LISTED;
    if (is_packed)
        cone_pack_spans(field->pack, ray, entries, exits);
    int count = 0;
    double per_length = 1 / scan->length;
    for (uint32_t i = 0; i < field->count; i++) {
        Interval span = is_packed ? (Interval){entries[i], exits[i]}
                                  : part_span(shape, &shape->parts[field->parts[i].part], ray, 0);
        span = (Interval){max_of(span.from * per_length, 0), min_of(span.to * per_length, 1)};
        if (!(span.from < span.to))
            continue;
        if (span.from == 0 && span.to == 1)
            return 0;
        int place = count++;
        for (; place > 0 && span.from < spans[place - 1].from; place--)
            spans[place] = spans[place - 1];
        spans[place] = span;
    }
    return count;
}

static void sample_stretch(Scan *scan, double from, double to)
{
    if (from > 0 && to < 1)
        scan->samples[scan->count++] = sample_at(scan->edge, mix(from, to, scan->edge->lean));
}

// In a union every crossing can be found exactly. This adds a sample between each two.
static void scan_union(Scan *scan)
{
    Interval spans[MOST_UNION_PARTS];
    for (int i = 0, count = list_spans(scan, spans); i < count;) {
        Interval solid = spans[i];
        for (i++; i < count && spans[i].from <= solid.to; i++)
            solid.to = max_of(solid.to, spans[i].to);
        sample_stretch(scan, solid.from, solid.to);
        sample_stretch(scan, solid.to, i < count ? spans[i].from : 1);
    }
}

static void scan_edge(Scan *scan, const Edge *edge)
{
    bool is_thin = edge->leaf.kind >= CELL_THIN;
    scan->edge = edge;
    scan->along = vec3_sub(edge->to, edge->from);
    scan->length = vec3_length(scan->along);
    scan->step = leaf_size(edge->octree, edge->leaf) * STEP;
    scan->step = is_thin ? min_of(scan->step, STEP_IN_THIN * edge->octree->accuracy.thinnest) : scan->step;
    scan->count = 1;
    scan->taken = 2;
    scan->samples[0] = edge->ends[0];
    if (!leaf_is_union(edge->leaf))
        scan_between(scan, &edge->ends[0], &edge->ends[1], CHASES);
    else if (fabs(edge->ends[0].surface.value) + fabs(edge->ends[1].surface.value) < scan->length)
        scan_union(scan);
    scan->samples[scan->count++] = edge->ends[1];
}

EdgeFinding edge_examine(const Edge *edge, int generation, EdgeSample *found)
{
    Scan scan;
    int changes = 0;
    if (edge->leaf.kind >= CELL_CREASED && !is_within_one_part(edge, &edge->ends[0], &edge->ends[1])) {
        scan_edge(&scan, edge);
        for (int i = 1; i < scan.count; i++)
            changes += is_inside(&scan.samples[i - 1]) != is_inside(&scan.samples[i]);
    }
    if (changes < 2 && is_inside(&edge->ends[0]) == is_inside(&edge->ends[1]))
        return EDGE_CLEAR;
    if (changes == 0) {
        *found = edge_find_root(edge);
        return EDGE_CROSSES;
    }
    Crossing crossings[MOST_CROSSINGS];
    int count = 0;
    for (const EdgeSample *after = scan.samples + 1; after < scan.samples + scan.count && count < MOST_CROSSINGS;
         after++) {
        if (is_inside(after - 1) == is_inside(after))
            continue;
        crossings[count] = crossing_before(edge, after);
        count += count > 0 && is_negligible(edge, &crossings[count - 1], &crossings[count], generation) ? -1 : 1;
    }
    if (count == 0)
        return EDGE_CLEAR;
    *found = count == 1 ? crossings[0].root : *deepest_between(&crossings[0], &crossings[1]);
    return count == 1 ? EDGE_CROSSES : EDGE_HIDES;
}

// Newton's method, kept within a bracket.
EdgeSample edge_find_root(const Edge *edge)
{
    Vec3 along = vec3_sub(edge->to, edge->from);
    EdgeSample bracket[2] = {edge->ends[0], edge->ends[1]};
    EdgeSample last = bracket[fabs(bracket[1].surface.value) < fabs(bracket[0].surface.value)];
    for (int step = 0; step < ROOT_STEPS; step++) {
        double at = last.at - last.surface.value / vec3_dot(last.surface.gradient, along);
        if (!(at > bracket[0].at && at < bracket[1].at) || step % 5 == 4)
            at = 0.5 * (bracket[0].at + bracket[1].at);
        last = sample_at(edge, at);
        bracket[is_inside(&last) != is_inside(&bracket[0])] = last;
        if (fabs(last.surface.value) < 0.005 * accuracy_tolerance(&edge->octree->accuracy, last.surface.radius, true))
            break;
    }
    double at = last.at - last.surface.value / vec3_dot(last.surface.gradient, along);
    last.at = clamp(at >= bracket[0].at && at <= bracket[1].at ? at : last.at, END_MARGIN, 1 - END_MARGIN);
    return last;
}
