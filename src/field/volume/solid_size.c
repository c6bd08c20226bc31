// The Cauchy-Crofton formulas: over uniformly random lines through a convex body of area K, the mean length inside a
// solid within it is 4 V / K, and the mean number of crossings of the solid's surface is 2 A / K. The lines here go
// through many overlapping bodies, so what is found at a point is divided by the density of lines there. That is the
// balance heuristic of multiple importance sampling (Veach and Guibas, 1995).
//
// The lines follow a low-discrepancy sequence, in several randomly shifted copies whose spread gives the standard
// error.
#include "field/volume/solid_size.h"

#include "base/allocate.h"
#include "base/fixed_random.h"
#include "base/tasks/parallel.h"
#include "field/trace/ray_walk.h"
#include "field/volume/line_cover.h"

#include <string.h>

enum { COPIES = 32, FIRST_LINES = 128, MOST_LINES = 1 << 20, MOST_LINES_WITH_NO_HIT = 1 << 14 }; // in each copy
static const double WANTED_ERROR = 0.002, PRECISE_ERROR = 0.0025; // relative standard errors
static const double ROUGH_ERROR = 0.05, CLOSE_CALL_ERROR = 0.0007, CONFIRMING_ERRORS = 2;
static const double FEW_HITS = 0.15; // the share of lines below which the cover is worth tightening
static const double MOST_WORK = 4e9; // parts tried against a line, which takes minutes

// When to stop early. Zeroed, it is never.
typedef struct {
    bool is_rough;
    double claimed_volume; // once this is confirmed
} Goal;

typedef struct {
    double length, crossings; // sums over its lines, each divided by the density
    double hits, work;
    bool failed;
} Copy;

typedef struct {
    LineCover *cover;
    uint32_t first_line, end_line; // of this round
    Copy copies[COPIES];
} Sampler;

// What one thread needs to follow a line.
typedef struct {
    LocalPart *parts;
    LineStep *steps; // in the density
    size_t part_count, part_capacity, step_count, step_capacity;
    LineSpans spans;
} Scratch;

static bool add_steps(Scratch *scratch, Interval span, double density)
{
    if (span.from >= span.to)
        return true;
    if (!ARRAY_RESERVE(scratch->steps, scratch->step_capacity, scratch->step_count + 2))
        return false;
    scratch->steps[scratch->step_count++] = (LineStep){span.from, density, 0};
    scratch->steps[scratch->step_count++] = (LineStep){span.to, -density, 0};
    return true;
}

static bool gather_parts(const LineCover *cover, const Chord *chord, Scratch *scratch)
{
    const Shape *shape = cover->shape;
    scratch->part_count = 0;
    RayWalk walk;
    ray_walk_start(&walk, shape, chord->ray, (Hairline){.at_origin = max_of(shape->reach, cover->widest_margin)},
                   chord->kept.from, chord->kept.to);
    for (uint32_t part; ray_walk_next(&walk, &part);) {
        if (!line_cover_counts(cover, part))
            continue;
        SeenCapsule seen = capsule_seen(&shape->parts[part].capsule, chord->ray);
        if (!seen_capsule_may_be_within(
                &seen, max_of(shape_group_of(shape, part)->reach, line_cover_margins(cover, part).outer)))
            continue;
        if (!ARRAY_RESERVE(scratch->parts, scratch->part_capacity, scratch->part_count + 1))
            return false;
        scratch->parts[scratch->part_count++] = local_part_of(shape, part);
    }
    return true;
}

static bool find_density(const LineCover *cover, const Chord *chord, Scratch *scratch)
{
    scratch->step_count = 0;
    for (size_t i = 0; i < scratch->part_count; i++) {
        uint32_t part = scratch->parts[i].part;
        const Part *held = &cover->shape->parts[part];
        if (!line_cover_has_body(cover->shape, held))
            continue;
        Layers margins = line_cover_margins(cover, part), densities = cover->densities[part];
        if ((densities.inner > 0 &&
             !add_steps(scratch, part_span(cover->shape, held, chord->ray, margins.inner), densities.inner)) ||
            (densities.outer > 0 &&
             !add_steps(scratch, part_span(cover->shape, held, chord->ray, margins.outer), densities.outer)))
            return false;
    }
    line_steps_sort(scratch->steps, scratch->step_count);
    return true;
}

// The chord's own body is always there, whatever rounding does to the others. Its two ends are no crossings.
static void add_spans(Copy *copy, const Chord *chord, const Scratch *scratch)
{
    const LineStep *step = scratch->steps, *end = step + scratch->step_count;
    double density = 0;
    for (size_t i = 0; i < scratch->spans.count; i++) {
        Interval span = scratch->spans.items[i];
        for (; step != end && step->at <= span.from; step++)
            density += step->change;
        copy->crossings += (span.from > chord->from) / max_of(density, chord->density);
        for (; step != end && step->at < span.to; step++) {
            copy->length += (step->at - span.from) / max_of(density, chord->density);
            span.from = step->at;
            density += step->change;
        }
        copy->length += (span.to - span.from) / max_of(density, chord->density);
        copy->crossings += (span.to < chord->to) / max_of(density, chord->density);
    }
    copy->hits++;
}

static bool follow_chord(const LineCover *cover, const Chord *chord, Scratch *scratch, Copy *copy)
{
    if (!gather_parts(cover, chord, scratch))
        return false;
    LocalField field = local_field_of(cover->shape, scratch->parts, (uint32_t)scratch->part_count, true);
    scratch->part_count = field.count;
    if (!line_spans_find(&scratch->spans, &field, chord->ray, chord->kept, chord->scale))
        return false;
    copy->work += scratch->spans.work;
    if (scratch->spans.count > 0 && !find_density(cover, chord, scratch))
        return false;
    if (scratch->spans.count > 0)
        add_spans(copy, chord, scratch);
    return true;
}

static void sample_copy(void *context, int index)
{
    // Roberts's sequence: the inverse powers of the root of x⁵ = x + 1.
    static const double steps[] = {0.8566748838545029, 0.733891856627126, 0.6287067210378087, 0.5385972572236101};
    Sampler *sampler = context;
    Copy copy = sampler->copies[index];
    Scratch scratch = {0};
    double shifts[4], u[4];
    for (int axis = 0; axis < 4; axis++)
        shifts[axis] = fixed_random(4 * (uint64_t)index + (uint64_t)axis);
    for (uint32_t line = sampler->first_line; line < sampler->end_line && !copy.failed; line++) {
        for (int axis = 0; axis < 4; axis++) {
            u[axis] = shifts[axis] + line * steps[axis];
            u[axis] -= floor(u[axis]);
        }
        Chord chord = line_cover_chord(sampler->cover, u);
        copy.failed = chord.kept.from < chord.kept.to && !follow_chord(sampler->cover, &chord, &scratch, &copy);
    }
    sampler->copies[index] = copy;
    free(scratch.parts);
    free(scratch.steps);
    line_spans_release(&scratch.spans);
}

// The sum of the copies, and the greater of its two relative standard errors, which is infinite with no hits.
static double add_copies(const Sampler *sampler, bool ignores_area, Copy *sum)
{
    *sum = (Copy){0};
    for (const Copy *copy = sampler->copies; copy < sampler->copies + COPIES; copy++)
        *sum = (Copy){sum->length + copy->length, sum->crossings + copy->crossings, sum->hits + copy->hits,
                      sum->work + copy->work, sum->failed || copy->failed};
    if (sum->length == 0 || sum->crossings == 0)
        return INFINITY;
    double of_length = 0, of_crossings = 0;
    for (const Copy *copy = sampler->copies; copy < sampler->copies + COPIES; copy++) {
        of_length += pow(COPIES * copy->length / sum->length - 1, 2);
        of_crossings += pow(COPIES * copy->crossings / sum->crossings - 1, 2);
    }
    return sqrt(max_of(of_length, ignores_area ? 0 : of_crossings) / (COPIES * (COPIES - 1)));
}

static bool measure(LineCover *cover, Goal goal, Progress progress, SolidSize *size, Error *error)
{
    *size = (SolidSize){.is_precise = true};
    Sampler sampler = {cover, .end_line = FIRST_LINES};
    bool is_tight = false;
    for (double done = 0; cover->total > 0;) {
        parallel_for(COPIES, true, sample_copy, &sampler);
        Copy sum;
        double relative_error = add_copies(&sampler, goal.claimed_volume > 0, &sum),
               lines = (double)COPIES * sampler.end_line;
        if (sum.failed)
            return error_out_of_memory(error);
        if (!is_tight && sum.hits < FEW_HITS * lines) {
            is_tight = true;
            sampler = (Sampler){cover, .end_line = FIRST_LINES};
            if (!line_cover_tighten(cover))
                return error_out_of_memory(error);
            continue;
        }
        // The first round is too small to trust its spread.
        double volume = cover->total * sum.length / (4 * lines);
        double off = fabs(goal.claimed_volume / volume - 1);
        bool is_confirmed = off + CONFIRMING_ERRORS * relative_error <= 0.01;
        double wanted = goal.claimed_volume > 0 && off < 0.02 ? CLOSE_CALL_ERROR : WANTED_ERROR;
        if (((relative_error <= wanted || is_confirmed) && sampler.first_line > 0) ||
            (goal.is_rough && relative_error <= ROUGH_ERROR) || sum.work > MOST_WORK ||
            sampler.end_line >= (sum.hits > 0 ? MOST_LINES : MOST_LINES_WITH_NO_HIT)) {
            *size = (SolidSize){volume, cover->total * sum.crossings / (2 * lines),
                                relative_error <= PRECISE_ERROR || is_confirmed || sum.hits == 0};
            return true;
        }
        done = clamp(pow(WANTED_ERROR / relative_error, 2), done, 1);
        if (!progress_check(progress, done, error))
            return false;
        sampler.first_line = sampler.end_line;
        sampler.end_line += sampler.end_line < 4 * FIRST_LINES ? sampler.end_line : sampler.end_line / 3;
    }
    return true;
}

// The parts that have bodies, group after group. `ends` gets the end of each group's run. NULL when out of memory.
static uint32_t *list_solid_parts(const Shape *shape, uint32_t ends[SCENE_MAX_GROUPS])
{
    memset(ends, 0, SCENE_MAX_GROUPS * sizeof *ends);
    for (uint32_t part = 0; part < shape->part_slots; part++)
        if (line_cover_has_body(shape, &shape->parts[part]))
            ends[shape->parts[part].group]++;
    for (uint32_t group = 0, start = 0; group < shape->group_count; group++) {
        start += ends[group];
        ends[group] = start - ends[group];
    }
    uint32_t *parts = allocate_resized(NULL, shape->part_slots, sizeof *parts);
    for (uint32_t part = 0; parts && part < shape->part_slots; part++)
        if (line_cover_has_body(shape, &shape->parts[part]))
            parts[ends[shape->parts[part].group]++] = part;
    return parts;
}

static bool measure_whole(const Shape *shape, Goal goal, Progress progress, SolidSize *size, Error *error)
{
    uint32_t ends[SCENE_MAX_GROUPS], *parts = list_solid_parts(shape, ends);
    LineCover cover = {.shape = shape};
    bool ok = ((parts && line_cover_build(&cover, ALL_GROUPS, parts, ends[shape->group_count - 1])) ||
               error_out_of_memory(error)) &&
              measure(&cover, goal, progress, size, error);
    line_cover_release(&cover);
    free(parts);
    return ok;
}

bool solid_size_find(const Shape *shape, Progress progress, SolidSize *size, Error *error)
{
    return measure_whole(shape, (Goal){0}, progress, size, error);
}

bool solid_size_guess(const Shape *shape, Progress progress, SolidSize *size, Error *error)
{
    return measure_whole(shape, (Goal){.is_rough = true}, progress, size, error);
}

bool solid_size_check(const Shape *shape, double volume, Progress progress, SolidSize *size, Error *error)
{
    return measure_whole(shape, (Goal){.claimed_volume = volume}, progress, size, error);
}

bool solid_size_find_groups(const Shape *shape, SolidSize whole, Progress progress, SolidSize *sizes, Error *error)
{
    uint32_t ends[SCENE_MAX_GROUPS], *parts = list_solid_parts(shape, ends), total = ends[shape->group_count - 1];
    LineCover cover = {.shape = shape};
    bool ok = parts || error_out_of_memory(error);
    for (uint32_t group = 0, start = 0; ok && group < shape->group_count; start = ends[group++]) {
        uint32_t count = ends[group] - start;
        sizes[group] = count > 0 ? whole : (SolidSize){.is_precise = true};
        if (count == 0 || count == total)
            continue;
        ProgressStage stage = {progress, (double)start / total, (double)ends[group] / total};
        ok = (line_cover_build(&cover, group, parts + start, count) || error_out_of_memory(error)) &&
             measure(&cover, (Goal){0}, progress_of_stage(&stage), &sizes[group], error);
    }
    line_cover_release(&cover);
    free(parts);
    return ok;
}
