#include "viewer/lessons/lesson.h"

#include <string.h>

extern const LessonPlan distance_lesson, raymarching_lesson, crossing_lesson, blend_lesson, cuts_lesson;

const LessonPlan *const lesson_plans[LESSON_COUNT] = {&distance_lesson, &raymarching_lesson, &crossing_lesson,
                                                      &blend_lesson, &cuts_lesson};

static const double REACH = 30;           // in points, which suits a finger
static const double SNAP_DISTANCE = 0.06; // A point that comes this near another lands on it.
static const double FRAME_MARGIN = 0.35, EYE_DISTANCE = 20;

int lesson_find(const char *name, Error *error)
{
    Message names = {""};
    for (int index = 0; index < LESSON_COUNT; index++) {
        if (strcmp(lesson_plans[index]->name, name) == 0)
            return index;
        names = message_format("%s%s%s", names.text, index ? ", " : "", lesson_plans[index]->name);
    }
    error_write(error, "there is no lesson \"%.40s\"; there are %s", name, names.text);
    return -1;
}

bool lesson_add_group(Scene *scene, GroupOp op, double soft)
{
    return scene_add_group(scene, (SceneGroup){.op = op, .soft = soft}, NULL) != NO_INDEX;
}

bool lesson_add_chain(Scene *scene, const Vec3 *points, const double *radii, int count, uint32_t color)
{
    uint16_t group = scene->settings.group_order[scene->settings.group_count - 1];
    for (int i = 0; i < count; i++) {
        NodeStyle style = {.radius = radii[i], .color = color, .has_color = true, .group = group};
        uint32_t node = scene_add_node(scene, (NodeData){scene->node_slots + 1, points[i], style}, NULL);
        if (node == NO_INDEX)
            return false;
        if (i == 0)
            continue;
        uint32_t segment = scene_add_segment(scene, node - 1, node, 0, NULL);
        if (segment == NO_INDEX)
            return false;
        scene_set_segment_style(scene, segment, (SegmentStyle){.group = group});
    }
    return true;
}

void lesson_close(Lesson *lesson)
{
    shape_destroy(lesson->shape);
    scene_destroy(lesson->scene);
    *lesson = (Lesson){.view = lesson->view};
}

bool lesson_open(Lesson *lesson, int index)
{
    lesson_close(lesson);
    lesson->plan = lesson_plans[index];
    lesson->index = index;
    lesson->state = lesson->plan->start;
    lesson->held = lesson->hovered = -1;
    return lesson_update(lesson);
}

// The scenes are so small that each change makes a new one.
bool lesson_update(Lesson *lesson)
{
    if (lesson->plan->settle)
        lesson->plan->settle(&lesson->state, false);
    shape_destroy(lesson->shape);
    scene_destroy(lesson->scene);
    lesson->scene = scene_create();
    lesson->shape = lesson->scene && lesson->plan->build(&lesson->state, lesson->scene)
                        ? shape_create(lesson->scene, (ShapeOptions){.no_default_radius = true}, NULL)
                        : NULL;
    if (!lesson->shape) {
        lesson_close(lesson);
        return false;
    }
    Board *board = &lesson->board;
    board->mark_count = board->row_count = 0;
    for (int i = 0; i < LESSON_MAX_POINTS && lesson->plan->point_names[i]; i++)
        if (lesson->plan->point_names[i][0])
            board_label(board, CHALK_WHITE, lesson->state.points[i], lesson->plan->point_names[i]);
    lesson->plan->explain(&lesson->state, lesson->shape, board);
    return true;
}

void lesson_choose(Lesson *lesson, int choice)
{
    lesson->state.choice = choice;
    if (lesson->plan->settle)
        lesson->plan->settle(&lesson->state, true);
    lesson_update(lesson);
}

void lesson_frame(Lesson *lesson)
{
    Viewport *view = &lesson->view;
    Covered covered = view->covered;
    double width = view->camera.width, height = view->camera.height;
    double pixel_size =
        max_of(2 * (LESSON_HALF_WIDTH + FRAME_MARGIN) / max_of(width - covered.left_px - covered.right_px, 1),
               2 * (LESSON_HALF_HEIGHT + FRAME_MARGIN) / max_of(height - covered.top_px - covered.bottom_px, 1));
    double tilt = lesson->plan->tilt ? lesson->plan->tilt(&lesson->state) : 0;
    Vec3 back = {0, -sin(tilt), cos(tilt)}, up = {0, cos(tilt), sin(tilt)};
    Vec3 target = vec3_step((Vec3){0.5 * (covered.right_px - covered.left_px) * pixel_size, 0, 0}, up,
                            0.5 * (covered.top_px - covered.bottom_px) * pixel_size);
    double fov_degrees = atan(0.5 * height * pixel_size / EYE_DISTANCE) * 360 / PI;
    viewport_start_at(view,
                      (Viewpoint){vec3_step(target, back, EYE_DISTANCE), target, fov_degrees, .orthographic = true});
}

static int point_near(const Lesson *lesson, const Input *input)
{
    int nearest = -1;
    double least = REACH * lesson->view.scale;
    for (int i = 0; i < LESSON_MAX_POINTS && lesson->plan->point_names[i]; i++) {
        Pixel pixel;
        if (viewport_project(&lesson->view, lesson->state.points[i], &pixel) &&
            pixel_distance(pixel, input->cursor) <= least) {
            least = pixel_distance(pixel, input->cursor);
            nearest = i;
        }
    }
    return nearest;
}

// At the height of the point that is held.
static Vec3 under_cursor(const Lesson *lesson, Pixel cursor)
{
    Ray ray = camera_ray(&lesson->view.camera, cursor.x, cursor.y);
    return ray_at(ray, (lesson->state.points[lesson->held].z - ray.origin.z) / ray.direction.z);
}

static double settled(double coordinate, double limit, double grid)
{
    return clamp(grid > 0 ? round(coordinate / grid) * grid : coordinate, -limit, limit);
}

void lesson_handle(Lesson *lesson, const Input *input)
{
    if (input->kind == INPUT_RELEASE || input->kind == INPUT_PINCH)
        lesson->held = -1;
    if (lesson->held < 0) {
        lesson->hovered = input->kind == INPUT_LEAVE ? -1 : point_near(lesson, input);
        if (input->kind != INPUT_PRESS || input->button != BUTTON_LEFT || lesson->hovered < 0)
            return;
        lesson->held = lesson->hovered;
        lesson->grab_offset = vec3_sub(lesson->state.points[lesson->held], under_cursor(lesson, input->cursor));
    } else if (input->kind == INPUT_MOVE) {
        Vec3 *point = &lesson->state.points[lesson->held],
             wanted = vec3_add(under_cursor(lesson, input->cursor), lesson->grab_offset);
        point->x = settled(wanted.x, LESSON_HALF_WIDTH, lesson->plan->grid);
        point->y = settled(wanted.y, LESSON_HALF_HEIGHT, lesson->plan->grid);
        for (int i = 0; i < LESSON_MAX_POINTS && lesson->plan->point_names[i]; i++)
            if (vec3_distance(*point, lesson->state.points[i]) < SNAP_DISTANCE)
                *point = lesson->state.points[i];
        lesson_update(lesson);
    }
}
