#include "viewer/lessons/lesson.h"

#include "geom/gap.h"
#include "geom/pair.h"

#include <string.h>

enum { A, B, C, D };
enum { TOLERANCE, LIFT };

static const Vec3 cases[][4] = {
    {{-2, -1, 0}, {2, 1, 0}, {-1, 1.5, 0}, {1.5, -1, 0}},       // crossing
    {{-2, -1, 0}, {2, 1, 0}, {1, -0.25, 0}, {2.25, -1.5, 0}},   // missing
    {{-2, -1, 0}, {2, 1, 0}, {-1.5, 0, 0}, {1.5, 1.5, 0}},      // parallel
    {{-2, -1, 0}, {1, 0.5, 0}, {-0.5, -0.25, 0}, {2, 1, 0}},    // overlapping
    {{-2, -1, 0}, {-0.5, -0.25, 0}, {0.5, 0.25, 0}, {2, 1, 0}}, // apart
};

static void settle(LessonState *state, bool was_chosen)
{
    if (was_chosen) {
        memcpy(state->points, cases[state->choice], sizeof *cases);
        state->sliders[LIFT] = 0;
    }
    state->points[C].z = state->points[D].z = state->sliders[LIFT];
}

static double tilt(const LessonState *state)
{
    return min_of(state->sliders[LIFT] / 0.3, 1) * 0.95;
}

// Each tube is half the tolerance thick, so they touch just when the segments count as meeting.
static bool build(const LessonState *state, Scene *scene)
{
    double radii[] = {state->sliders[TOLERANCE] / 2, state->sliders[TOLERANCE] / 2};
    return lesson_add_chain(scene, &state->points[A], radii, 2, 0xb07a30) &&
           lesson_add_chain(scene, &state->points[C], radii, 2, 0x3090a0);
}

static bool is_within(double parameter)
{
    return parameter >= 0 && parameter <= 1;
}

static const char *verdict_on(const LessonState *state, LineMeeting lines, ContactKind kind, double gap)
{
    const Vec3 *p = state->points;
    bool is_collinear = vec3_length(vec3_cross(vec3_sub(p[B], p[A]), vec3_sub(p[C], p[A]))) == 0;
    if (kind != CONTACT_NONE && gap > 1e-9)
        return kind == CONTACT_OVERLAP ? "They run within the tolerance of each other, so they count as overlapping."
                                       : "They miss by less than the tolerance, so they count as crossing.";
    if (vec3_equal(p[A], p[B]) || vec3_equal(p[C], p[D]))
        return "One segment is a point, so it has no line. Its distance to the other decides.";
    if (lines.denominator > 0 && p[C].z > 0)
        return "Skew: s and t now give the lines' closest points, and the gap between the segments decides.";
    if (lines.denominator > 0)
        return kind == CONTACT_CROSS ? "Crossing: both s and t lie from 0 to 1."
                                     : "Missing: the lines meet, but beyond an end.";
    if (!is_collinear)
        return "Parallel: the denominator is 0, and the lines never meet.";
    return kind == CONTACT_OVERLAP ? "Collinear and overlapping: the denominator is 0, and they share a stretch."
           : kind == CONTACT_CROSS ? "Collinear and touching: they share one end."
                                   : "Collinear but apart: they lie on one line, and share none of it.";
}

static void show_parameter(Board *board, uint32_t color, const char *formula, double parameter)
{
    board_row(board, color, formula,
              isfinite(parameter)
                  ? message_format("%.3f, %s", parameter + 0.0, is_within(parameter) ? "in" : "out").text
                  : "none");
}

static void explain(const LessonState *state, const Shape *shape, Board *board)
{
    (void)shape;
    const Vec3 *p = state->points;
    Capsule first = {p[A], p[B], 0, 0}, second = {p[C], p[D], 0, 0};
    LineMeeting lines = lines_meet(vec3_sub(p[B], p[A]), vec3_sub(p[D], p[C]), vec3_sub(p[C], p[A]));
    Gap gap = gap_between(&first, &second, 1e-12);
    Pair pair = pair_examine(&first, &second, (PairRules){.tolerance = state->sliders[TOLERANCE]});

    board_line(board, MARK_ENDLESS, CHALK_AMBER, p[A], p[B]);
    board_line(board, MARK_ENDLESS, CHALK_CYAN, p[C], p[D]);
    for (int end = C; end <= D && p[end].z > 0; end++)
        board_line(board, MARK_DASHES, CHALK_GREY, p[end], (Vec3){p[end].x, p[end].y, 0});
    board_line(board, MARK_LINE, CHALK_AMBER, p[A], p[B]);
    board_line(board, MARK_LINE, CHALK_CYAN, p[C], p[D]);
    if (lines.denominator > 0) {
        Vec3 at_s = vec3_mix(p[A], p[B], lines.s), at_t = vec3_mix(p[C], p[D], lines.t);
        board_point(board, MARK_DOT, CHALK_AMBER, at_s);
        board_point(board, MARK_DOT, CHALK_CYAN, at_t);
        board_label(board, CHALK_AMBER, at_s, message_format("s = %.2f", lines.s + 0.0).text);
        board_label(board, CHALK_CYAN, at_t, message_format("t = %.2f", lines.t + 0.0).text);
    }
    Vec3 closest[] = {vec3_mix(p[A], p[B], gap.at[0]), vec3_mix(p[C], p[D], gap.at[1])};
    if (gap.gap > 1e-9) {
        board_line(board, MARK_LINE, CHALK_PINK, closest[0], closest[1]);
        board_label(board, CHALK_PINK, vec3_mix(closest[0], closest[1], 0.5), message_format("gap %.2f", gap.gap).text);
    }
    if (pair.kind == CONTACT_OVERLAP) {
        Vec3 ends[2]; // Within a tolerance, the stretch's ends need not lie on one segment.
        for (int i = 0; i < 2; i++)
            ends[i] = vec3_mix(p[A], p[B], clamp(segment_projection(pair.points[i], p[A], p[B]), 0, 1));
        board_line(board, MARK_LINE, CHALK_GREEN, ends[0], ends[1]);
        board_label(board, CHALK_GREEN, vec3_mix(ends[0], ends[1], 0.5), "shared");
    } else if (pair.kind == CONTACT_CROSS) {
        board_point(board, MARK_DOT, CHALK_GREEN, pair.points[0]);
    }

    board_number(board, CHALK_WHITE, "n = (b-a) × (d-c), denominator n·n", lines.denominator);
    show_parameter(board, CHALK_AMBER, "s = (c-a) × (d-c) · n / n·n", lines.s);
    show_parameter(board, CHALK_CYAN, "t = (c-a) × (b-a) · n / n·n", lines.t);
    board_number(board, CHALK_PINK, "gap between the segments", gap.gap);
    board_row(board, CHALK_GREEN, "segmarch check finds", contact_kind_name(pair.kind));
    board->verdict = message_format("%s", verdict_on(state, lines, pair.kind, gap.gap));
}

const LessonPlan crossing_lesson = {
    .name = "crossing",
    .title = "Where two segments cross",
    .text = "The lines meet where a + s (b-a) = c + t (d-c). The segments cross if both s and t are in 0 to 1. Drag "
            "the ends into each case, or lift one segment out of the plane.",
    .start = {.points = {{-2, -1, 0}, {2, 1, 0}, {-1, 1.5, 0}, {1.5, -1, 0}}},
    .point_names = {"a", "b", "c", "d"},
    .choices = {"Cross", "Miss", "Parallel", "Overlap", "Apart"},
    .choices_are_cases = true,
    .sliders = {{"Tolerance", 0.8}, {"Lift", 1.2}},
    .excerpts = {{"geom/gap.h", "static inline LineMeeting lines_meet(", 6}},
    .grid = 0.25,
    .build = build,
    .explain = explain,
    .settle = settle,
    .tilt = tilt,
};
