#include "viewer/lessons/lesson.h"

#include "field/field.h"

enum { EYE, AIM, BALL };
enum { SPHERE_TRACING, NEWTON };
enum { MOST_STEPS = 50 };
static const double CLOSE_ENOUGH = 1e-3, FAR_AWAY = 9;

static bool build(const LessonState *state, Scene *scene)
{
    return lesson_add_chain(scene, (Vec3[]){{-1.2, -0.95, 0}, {0.4, -0.6, 0}}, (double[]){0.35, 0.5}, 2, 0x5b8fe0) &&
           lesson_add_chain(scene, &state->points[BALL], (double[]){0.6}, 1, 0x5b8fe0);
}

typedef struct {
    int steps;
    double t; // of the hit; infinite for a miss, and NaN when it ran out of steps
    double last_distance;
} March;

// The board may be NULL, here and below.
static March trace_spheres(const Shape *shape, Ray ray, Board *board)
{
    March march = {0};
    for (; march.steps < MOST_STEPS && march.t < FAR_AWAY; march.steps++) {
        Vec3 p = ray_at(ray, march.t);
        march.last_distance = field_at(shape, p);
        if (march.last_distance < CLOSE_ENOUGH)
            return march;
        if (board) {
            board_circle(board, CHALK_CYAN, p, march.last_distance);
            board_point(board, MARK_TICK, CHALK_CYAN, p);
        }
        march.t += march.last_distance;
    }
    march.t = march.t < FAR_AWAY ? NAN : INFINITY;
    return march;
}

// Each step goes to where the ray meets the tangent at the nearest point of the surface.
static March follow_tangents(const Capsule *capsule, Ray ray, Board *board)
{
    March march = {0};
    for (; march.steps < MOST_STEPS / 4; march.steps++) {
        Vec3 p = ray_at(ray, march.t);
        CapsuleSample here = capsule_sample(p, capsule);
        double fall = -vec3_dot(here.normal, ray.direction);
        march.last_distance = here.distance;
        if (here.distance < CLOSE_ENOUGH)
            return march;
        if (fall <= 0)
            break;
        march.t += here.distance / fall;
        if (board) {
            Vec3 touch = vec3_step(p, here.normal, -here.distance);
            board_line(board, MARK_DASHES, CHALK_CYAN, p, touch);
            board_line(board, MARK_LINE, CHALK_GREEN, touch, ray_at(ray, march.t));
            board_point(board, MARK_DOT, CHALK_GREEN, ray_at(ray, march.t));
        }
    }
    march.t = march.steps < MOST_STEPS / 4 ? INFINITY : NAN;
    return march;
}

// The tuned renderer marches each capsule alone, and keeps the nearest hit.
static March march_each_capsule(const Shape *shape, Ray ray, Board *board)
{
    March all = {.t = INFINITY};
    for (uint32_t part = 0; part < shape->part_slots; part++) {
        March one = follow_tangents(&shape->parts[part].capsule, ray, board);
        int steps = all.steps + one.steps;
        all = one.t < all.t ? one : all;
        all.steps = steps;
    }
    return all;
}

static const char *verdict_on(March shown, bool is_newton)
{
    if (shown.t == 0)
        return "The eye is inside, so the ray hits at once.";
    if (is_newton)
        return "Each shape is marched alone, and the nearest hit wins. The dashes are d, and each green line is the "
               "tangent at their foot. A capsule never bulges past its tangent, so the ray jumps to it. Once d stops "
               "falling, it has missed.";
    if (isnan(shown.t))
        return "It gave up: a ray that runs along a surface never has room for a long step.";
    return shown.steps >= 15
               ? "The ray grazes a surface. The circles there are small, so it creeps, although it is not about to hit."
               : "Each circle is empty, so the ray can safely cross it.";
}

static void explain(const LessonState *state, const Shape *shape, Board *board)
{
    Vec3 eye = state->points[EYE], way = vec3_sub(state->points[AIM], eye);
    Ray ray = {eye, vec3_length(way) > 0 ? vec3_normalize(way) : (Vec3){1, 0, 0}};
    bool is_newton = state->choice == NEWTON;
    March spheres = trace_spheres(shape, ray, is_newton ? NULL : board);
    March tangents = march_each_capsule(shape, ray, is_newton ? board : NULL), shown = is_newton ? tangents : spheres;
    bool hits = isfinite(shown.t);
    board_line(board, MARK_DASHES, CHALK_GREY, eye, ray_at(ray, FAR_AWAY));
    board_line(board, MARK_LINE, CHALK_WHITE, eye, ray_at(ray, hits ? shown.t : FAR_AWAY));
    if (hits) {
        board_point(board, MARK_DOT, CHALK_AMBER, ray_at(ray, shown.t));
        board_label(board, CHALK_AMBER, ray_at(ray, shown.t), "hit");
    }
    board_row(board, CHALK_CYAN, "Sphere tracing: t += d", message_format("%d steps", spheres.steps).text);
    board_row(board, CHALK_GREEN, "Newton: t += d / -(normal·direction)",
              message_format("%d steps", tangents.steps).text);
    board_number(board, CHALK_AMBER, "t at the hit", hits ? shown.t : NAN);
    board_number(board, CHALK_WHITE, "d there", hits ? shown.last_distance : NAN);
    board->verdict = message_format("%s", verdict_on(shown, is_newton));
}

const LessonPlan raymarching_lesson = {
    .name = "raymarching",
    .title = "Raymarching",
    .text = "A pixel's ray does not know where the surface is, only the distance d to it. Nothing is nearer than that, "
            "so it steps that far and asks again, until d is nearly 0. Aim the ray so that it just misses the capsule, "
            "and then switch to Newton's steps.",
    .start = {.points = {{-2.8, 0.1, 0}, {-1.4, 0.08, 0}, {2.1, 0.3, 0}}},
    .point_names = {"eye", "aim", ""},
    .choices = {"Sphere tracing", "Newton's steps"},
    .excerpts = {{"plain.frag", "float d = map(ray.origin", 1},
                 {"plain.frag", "t += d + extra", 1},
                 {"march/capsule.frag", "// Newton's step is", 2}},
    .build = build,
    .explain = explain,
};
