#include "viewer/lessons/lesson.h"

enum { A, B, P };
enum { RADIUS };

static bool build(const LessonState *state, Scene *scene)
{
    return lesson_add_chain(scene, state->points, (double[]){state->sliders[RADIUS], state->sliders[RADIUS]}, 2,
                            0x5b8fe0);
}

static void explain(const LessonState *state, const Shape *shape, Board *board)
{
    Vec3 a = state->points[A], b = state->points[B], p = state->points[P];
    double projection = segment_projection(p, a, b), h = clamp(projection, 0, 1), distance = distanceToSegment(p, a, b);
    Vec3 on_line = vec3_mix(a, b, projection), nearest = vec3_mix(a, b, h);
    board_line(board, MARK_ENDLESS, CHALK_AMBER, a, b);
    board_line(board, MARK_LINE, CHALK_WHITE, a, b);
    board_line(board, MARK_DASHES, CHALK_AMBER, p, on_line);
    board_line(board, MARK_LINE, CHALK_CYAN, p, nearest);
    board_circle(board, CHALK_CYAN, p, distance);
    board_point(board, MARK_DOT, CHALK_AMBER, on_line);
    board_point(board, MARK_DOT, CHALK_GREEN, nearest);
    if (h != projection)
        board_label(board, CHALK_AMBER, on_line, message_format("projection %.2f", projection).text);
    board_label(board, CHALK_GREEN, nearest, message_format("h = %.2f", h).text);
    board_label(board, CHALK_CYAN, vec3_mix(p, nearest, 0.5), message_format("distance %.2f", distance).text);

    board_number(board, CHALK_AMBER, "projection = (p-a)·(b-a) / (b-a)·(b-a)", projection);
    board_number(board, CHALK_GREEN, "h = clamp(projection, 0, 1)", h);
    board_number(board, CHALK_CYAN, "distance = |p - a - h (b-a)|", distance);
    board_number(board, CHALK_WHITE, "capsule = distance - radius", capsule_distance(p, &shape->parts[0].capsule));
    board->verdict = message_format(
        "%s", vec3_equal(a, b) ? "The ends are one point, so the capsule is a sphere."
              : projection < 0 ? "The projection falls before a. The clamp stops it there, which makes the end round."
              : projection > 1 ? "The projection falls past b. The clamp stops it there, which makes the end round."
                               : "The projection falls between the ends, so the clamp leaves it alone.");
}

const LessonPlan distance_lesson = {
    .name = "distance",
    .title = "Distance to a segment",
    .text = "Every shape here is built on one question: how far is a point from a segment? Project p onto the line "
            "through a and b, clamp that to stay between the ends, and measure what is left. Each contour joins points "
            "at one distance. Drag p along the segment, and past its end.",
    .start = {{{-2, -1, 0}, {0.8, -0.4, 0}, {1.6, 1.1, 0}}, .sliders = {0.3}},
    .point_names = {"a", "b", "p"},
    .sliders = {{"Radius", 1}},
    .excerpts = {{"capsule.glsl", "return dot(p - a, b - a)", 1}, {"capsule.glsl", "float distanceToSegment(", 5}},
    .build = build,
    .explain = explain,
};
