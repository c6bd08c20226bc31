// Parts that meet sharply are crossed in closed form. Where they blend, the line is halved until bounds on the field
// isolate each crossing.
#include "field/volume/line_spans.h"

#include "base/allocate.h"

enum { MAX_DEPTH = 40, MAX_INTERVALS = 4000 }; // past either, an interval goes by its middle

// As shares of the scale.
static const double FILM = 1e-7, ONE_CROSSING = 0.01;

typedef struct {
    LineSpans *spans;
    Ray ray;
    double film, one_crossing;
    int intervals;
    bool failed;
} Search;

static int compare_steps(const void *a, const void *b)
{
    double x = ((const LineStep *)a)->at, y = ((const LineStep *)b)->at;
    return (x > y) - (x < y);
}

void line_steps_sort(LineStep *steps, size_t count)
{
    if (count > 64) {
        qsort(steps, count, sizeof *steps, compare_steps);
        return;
    }
    for (size_t i = 1; i < count; i++) { // For the usual few, this takes a third of the time.
        LineStep step = steps[i];
        size_t at = i;
        for (; at > 0 && steps[at - 1].at > step.at; at--)
            steps[at] = steps[at - 1];
        steps[at] = step;
    }
}

static void add_span(Search *search, double from, double to)
{
    LineSpans *spans = search->spans;
    if (from >= to)
        return;
    if (spans->count > 0 && from - spans->items[spans->count - 1].to <= search->film)
        spans->items[spans->count - 1].to = to;
    else if (ARRAY_RESERVE(spans->items, spans->capacity, spans->count + 1))
        spans->items[spans->count++] = (Interval){from, to};
    else
        search->failed = true;
}

static bool blends(const LocalField *field)
{
    for (uint32_t first = 0, end; first < field->count; first = end) {
        end = local_field_group_end(field, first);
        const ShapeGroup *group = shape_group_of(field->shape, field->parts[first].part);
        if ((group->blend > 0 && end > first + 1) || (group->soft > 0 && first > 0))
            return true;
    }
    return false;
}

// A point is solid if the last group that holds it adds.
static void cross_parts(Search *search, const LocalField *field, double from, double to)
{
    LineStep *steps = search->spans->steps;
    int depths[SCENE_MAX_GROUPS];
    bool cuts[SCENE_MAX_GROUPS];
    uint32_t group_count = 0;
    size_t count = 0;
    for (uint32_t i = 0; i < field->count; group_count++) {
        depths[group_count] = 0;
        cuts[group_count] = shape_group_of(field->shape, field->parts[i].part)->cut;
        for (uint32_t end = local_field_group_end(field, i); i < end; i++) {
            Interval span = part_span(field->shape, &field->shape->parts[field->parts[i].part], search->ray, 0);
            double entry = max_of(span.from, from), exit = min_of(span.to, to);
            if (entry < exit) {
                steps[count++] = (LineStep){entry, 1, group_count};
                steps[count++] = (LineStep){exit, -1, group_count};
            }
        }
    }
    line_steps_sort(steps, count);
    for (size_t i = 0; i + 1 < count; i++) {
        depths[steps[i].counter] += (int)steps[i].change;
        uint32_t last = group_count;
        while (last > 0 && depths[last - 1] == 0)
            last--;
        if (last > 0 && !cuts[last - 1])
            add_span(search, steps[i].at, steps[i + 1].at);
    }
}

// By false position, between two points of opposite sign.
static double find_crossing(const Search *search, const LocalField *field, double from, double to)
{
    double ends[] = {from, to}, values[2], t = from;
    for (int end = 0; end < 2; end++)
        values[end] = local_field_at(field, ray_at(search->ray, ends[end]));
    for (int round = 0; round < 3 && values[0] != values[1]; round++) {
        t = mix(ends[0], ends[1], clamp(values[0] / (values[0] - values[1]), 0, 1));
        if (round == 2)
            break;
        double value = local_field_at(field, ray_at(search->ray, t));
        int end = (value < 0) != (values[0] < 0);
        ends[end] = t;
        values[end] = value;
    }
    return t;
}

static void search_interval(Search *search, const LocalField *whole, double from, double to, int depth);

// The bounds are two parallel lines, and the sign is in doubt only between their roots.
static void search_blend(Search *search, const LocalField *field, double from, double to, int depth)
{
    double middle = 0.5 * (from + to), slope = vec3_dot(field->bounds.gradient, search->ray.direction);
    double first = from, last = to;
    if (slope != 0) {
        first = clamp(middle - (slope > 0 ? field->bounds.high : field->bounds.low) / slope, from, to);
        last = clamp(middle - (slope > 0 ? field->bounds.low : field->bounds.high) / slope, first, to);
    }
    double doubt = last - first;
    if (first > from && last < to && doubt < min_of(search->one_crossing, 0.1 * (to - from))) {
        first = last = find_crossing(search, field, first, last);
        doubt = 0;
    }
    if (slope > 0)
        add_span(search, from, first);
    if (doubt <= 0.25 * search->film || depth == MAX_DEPTH || search->intervals > MAX_INTERVALS) {
        if (doubt > 0 && local_field_at(field, ray_at(search->ray, 0.5 * (first + last))) < 0)
            add_span(search, first, last);
    } else {
        double split = doubt < 0.5 * (to - from) ? last : 0.5 * (first + last);
        search_interval(search, field, first, split, depth + 1);
        if (split < last)
            search_interval(search, field, split, last, depth + 1);
    }
    if (slope < 0)
        add_span(search, last, to);
}

// The narrowed field's parts go after the whole one's, unless that is the caller's.
static void search_interval(Search *search, const LocalField *whole, double from, double to, int depth)
{
    Extent extent = {ray_at(search->ray, 0.5 * (from + to)), vec3_scale(search->ray.direction, 0.5 * (to - from)),
                     true};
    LocalField field;
    search->intervals++;
    search->spans->work += 8.0 * whole->count;
    if (!local_field_narrow(whole, &extent, depth > 0 ? whole->parts + whole->count : search->spans->parts, &field))
        search->failed = true;
    else if (field.bounds.least >= 0)
        return;
    else if (field.bounds.most < 0)
        add_span(search, from, to);
    else if (blends(&field))
        search_blend(search, &field, from, to, depth);
    else
        cross_parts(search, &field, from, to);
}

bool line_spans_find(LineSpans *spans, const LocalField *field, Ray ray, Interval interval, double scale)
{
    spans->count = 0;
    spans->work = field->count;
    if (!ARRAY_RESERVE(spans->parts, spans->part_capacity, (size_t)field->count * (MAX_DEPTH + 1)) ||
        !ARRAY_RESERVE(spans->steps, spans->step_capacity, 2 * (size_t)field->count))
        return false;
    double rounding = 1e-14 * (vec3_length(ray.origin) + interval.to);
    Search search = {spans, ray, FILM * scale + rounding, ONE_CROSSING * scale, 0, false};
    LocalField unclipped = *field;
    unclipped.planes = 0;
    if (blends(field))
        search_interval(&search, &unclipped, interval.from, interval.to, 0);
    else
        cross_parts(&search, field, interval.from, interval.to);
    size_t kept = 0;
    for (size_t i = 0; i < spans->count; i++)
        if (spans->items[i].to - spans->items[i].from > search.film)
            spans->items[kept++] = spans->items[i];
    spans->count = kept;
    return !search.failed;
}

void line_spans_release(LineSpans *spans)
{
    free(spans->items);
    free(spans->parts);
    free(spans->steps);
}
