#include "viewer/lessons/lesson.h"

#include "field/field.h"

enum { BALL, P };
enum { SOFT };
enum { ADD, CUT };

static const Capsule ROD = {{-1.7, -0.7, 0}, {1.1, -0.5, 0}, 0.8, 0.8};
static const double BALL_RADIUS = 0.9;

static bool build(const LessonState *state, Scene *scene)
{
    return lesson_add_chain(scene, (Vec3[]){ROD.a, ROD.b}, (double[]){ROD.ra, ROD.rb}, 2, 0x5b8fe0) &&
           lesson_add_group(scene, state->choice == CUT ? GROUP_CUT : GROUP_ADD, state->sliders[SOFT]) &&
           lesson_add_chain(scene, &state->points[BALL], &BALL_RADIUS, 1, 0x5b8fe0);
}

static double show_distance(Board *board, Vec3 p, Capsule capsule, uint32_t color, const char *name,
                            const char *formula)
{
    CapsuleSample sample = capsule_sample(p, &capsule);
    Vec3 surface = vec3_step(p, sample.normal, -sample.distance);
    board_line(board, MARK_LINE, color, p, surface);
    board_point(board, MARK_TICK, color, surface);
    board_label(board, color, vec3_mix(p, surface, 0.5), name);
    board_number(board, color, formula, sample.distance);
    return sample.distance;
}

static void explain(const LessonState *state, const Shape *shape, Board *board)
{
    Vec3 p = state->points[P], ball = state->points[BALL];
    bool cuts = state->choice == CUT;
    board_circle(board, CHALK_CYAN, ball, BALL_RADIUS);
    double f = show_distance(board, p, ROD, CHALK_AMBER, "f", "f, the capsule's field");
    double g =
        show_distance(board, p, (Capsule){ball, ball, BALL_RADIUS, BALL_RADIUS}, CHALK_CYAN, "g", "g, the ball's");
    double h = smooth_overlap(cuts ? -f : f, g, state->sliders[SOFT]), field = field_at(shape, p);
    board_number(board, CHALK_WHITE, cuts ? "sharp = max(f, -g)" : "sharp = min(f, g)",
                 cuts ? max_of(f, -g) : min_of(f, g));
    board_number(board, CHALK_PINK,
                 state->sliders[SOFT] == 0 ? "h = 0, as s is 0"
                 : cuts                    ? "h = max(0, 1 - |f + g| / s)"
                                           : "h = max(0, 1 - |f - g| / s)",
                 h);
    board_number(board, CHALK_GREEN, cuts ? "field = sharp + s h² / 4" : "field = sharp - s h² / 4", field);
    board->verdict = message_format("p is %s. %s", field < 0 ? "inside" : "outside",
                                    h > 0 ? "The two fields are within s of each other here, so the crease is rounded."
                                          : "One field leads by s or more here, so it alone counts.");
}

const LessonPlan cuts_lesson = {
    .name = "cuts",
    .title = "Cuts",
    .text =
        "A field is negative inside. So min(f, g) is inside either shape, and max(f, g) is inside both. With -g, the "
        "ball turned inside out, that cuts the ball away. The smooth minimum rounds the crease. Drag the ball and p.",
    .start = {{{0.3, 0.45, 0}, {-1.1, 0.9, 0}}, .sliders = {0.4}, .choice = CUT},
    .point_names = {"", "p"},
    .choices = {"Add: min", "Cut: max"},
    .sliders = {{"Soft s", 1.5}},
    .excerpts = {{"march/groups.glsl", "float smooth_min(", 5}, {"march/groups.glsl", "-smooth_min(-before, own", 1}},
    .build = build,
    .explain = explain,
};
