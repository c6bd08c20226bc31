#include "viewer/lessons/lesson.h"

#include "field/field.h"

enum { A, B, C, P };
enum { BLEND };
enum { JOINED, UNJOINED };
static const double RADIUS = 0.3;

// Two segments that only end at one place have no joint to subtract.
static bool build(const LessonState *state, Scene *scene)
{
    double radii[] = {RADIUS, RADIUS, RADIUS};
    scene->settings.blend = state->sliders[BLEND];
    return state->choice == JOINED ? lesson_add_chain(scene, &state->points[A], radii, 3, 0x5b8fe0)
                                   : lesson_add_chain(scene, &state->points[A], radii, 2, 0x5b8fe0) &&
                                         lesson_add_chain(scene, &state->points[B], radii, 2, 0x5b8fe0);
}

static double show_weight(Board *board, const LessonState *state, Capsule capsule, uint32_t color, const char *name)
{
    Vec3 p = state->points[P];
    CapsuleSample sample = capsule_sample(p, &capsule);
    double k = state->sliders[BLEND], weight = k > 0 ? blend_weight(sample.distance, k) : 0;
    Vec3 surface = vec3_step(p, sample.normal, -sample.distance);
    board_line(board, weight > 0 ? MARK_LINE : MARK_DASHES, color, p, surface);
    board_point(board, MARK_TICK, color, surface);
    board_number(board, color, message_format("%s: w(%.2f)", name, sample.distance).text, weight);
    return weight;
}

static void explain(const LessonState *state, const Shape *shape, Board *board)
{
    const Vec3 *p = state->points;
    bool is_joined = state->choice == JOINED;
    board_line(board, MARK_LINE, CHALK_AMBER, p[A], p[B]);
    board_line(board, MARK_LINE, CHALK_CYAN, p[B], p[C]);
    board_circle(board, CHALK_WHITE, p[P], state->sliders[BLEND]);
    if (state->sliders[BLEND] > 0.3) // A smaller circle has no room beside the label of p.
        board_label(board, CHALK_WHITE, vec3_step(p[P], (Vec3){0, 1, 0}, state->sliders[BLEND]), "within k");
    board_circle(board, CHALK_PINK, p[B], RADIUS);
    double first = show_weight(board, state, (Capsule){p[A], p[B], RADIUS, RADIUS}, CHALK_AMBER, "a to b");
    double second = show_weight(board, state, (Capsule){p[B], p[C], RADIUS, RADIUS}, CHALK_CYAN, "b to c");
    double joint = show_weight(board, state, (Capsule){p[B], p[B], RADIUS, RADIUS}, CHALK_PINK, "the sphere at b");
    double sum = first + second - is_joined * joint;
    board_number(board, CHALK_WHITE, is_joined ? "S = both segments - the sphere" : "S = both segments", sum);
    board_number(board, CHALK_GREEN,
                 first + second > 0 ? "field = k (1 - cube root of S)" : "field = the lesser distance",
                 field_at(shape, p[P]));
    board->verdict = message_format(
        "%s", state->sliders[BLEND] == 0 ? "With k = 0 there are no weights, and the field is the lesser distance."
              : first + second == 0      ? "Nothing is within k of p, so the field is the lesser distance."
              : !is_joined
                  ? "Both segments count the sphere at b, so it swells into a bead. Straighten the chain to see it."
              : fabs(min_of(first, second) - joint) < 1e-9
                  ? "From here one segment is only its end, the sphere at b. Subtracting that leaves the other as it "
                    "was: no bead."
                  : "Here both segments are nearer than their joint, so S grows and the corner fills in.");
}

const LessonPlan blend_lesson = {
    .name = "blend",
    .title = "The blend",
    .text =
        "Each segment within k of p has a weight, w(d) = (1 - d/k)³. It is 1 on its surface. The weights add up to S, "
        "and the blended surface is where S = 1. Drag p around the joint, inside the bend and outside it.",
    .start = {{{-2.3, 1, 0}, {0, -1.1, 0}, {2, 1.2, 0}, {0, 0.15, 0}}, .sliders = {1.4}},
    .point_names = {"a", "b", "c", "p"},
    .choices = {"Subtract the joint", "Leave it in"},
    .sliders = {{"Blend k", 2}},
    .excerpts = {{"blend.glsl", "float blend_weight(", 2}, {"blend.glsl", "return blend_weight(d, k) - ", 2}},
    .build = build,
    .explain = explain,
};
