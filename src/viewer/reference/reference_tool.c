#include "viewer/reference/reference_tool.h"

#include "viewer/picking/snap.h"

static const double CORNER_REACH = 14, LEAST_HEIGHT = 12; // in points
static const double FILL = 0.85;

static Vec3 toward_eye(ReferenceView view, bool z_up)
{
    return from_y_up((Vec3){view == REFERENCE_SIDE, view == REFERENCE_TOP, view == REFERENCE_FRONT}, z_up);
}

ReferenceView reference_facing_view(const Viewport *view)
{
    ReferenceView facing = REFERENCE_FRONT;
    while (vec3_component(toward_eye(facing, view->viewpoint.z_up), viewport_facing_axis(view)) == 0)
        facing++;
    return facing;
}

void reference_look_at(Viewport *view, ReferenceView which)
{
    viewport_advance(view, INFINITY);
    if (viewport_axis(view) < 0 || reference_facing_view(view) != which)
        viewport_look_from(view, toward_eye(which, view->viewpoint.z_up));
    viewport_set_orthographic(view, true);
}

void reference_axes(ReferenceView view, bool z_up, Vec3 *right, Vec3 *up)
{
    *right = from_y_up(view == REFERENCE_SIDE ? (Vec3){0, 0, -1} : (Vec3){1, 0, 0}, z_up);
    *up = from_y_up(view == REFERENCE_TOP ? (Vec3){0, 0, -1} : (Vec3){0, 1, 0}, z_up);
}

// An orthographic view shows the picture wherever it is along the axis, even behind the eye.
static Vec3 center_in_sight(const Viewport *view, Vec3 center)
{
    Vec3 forward = view->camera.forward;
    return view->camera.orthographic
               ? vec3_step(center, forward, vec3_dot(vec3_sub(view->viewpoint.target, center), forward))
               : center;
}

bool reference_frame(const ReferenceTool *tool, const Scene *scene, const Viewport *view, ReferenceFrame *frame)
{
    frame->view = reference_facing_view(view);
    const ReferencePicture *picture = &scene->settings.references[frame->view];
    double aspect = tool->aspects[frame->view];
    if (viewport_axis(view) < 0 || !picture->path || aspect == 0)
        return false;
    Vec3 right, up, center = center_in_sight(view, picture->center);
    reference_axes(frame->view, view->viewpoint.z_up, &right, &up);
    Vec3 half = vec3_scale(vec3_step(up, right, picture->flipped ? aspect : -aspect), picture->height / 2);
    return viewport_project(view, vec3_add(center, half), &frame->top_left) &&
           viewport_project(view, vec3_sub(center, half), &frame->bottom_right) &&
           frame->top_left.x != frame->bottom_right.x && frame->top_left.y != frame->bottom_right.y;
}

// Rounded to about a point, so that the file and the panel show short numbers.
static ReferencePicture tidied(ReferencePicture picture, const Viewport *view)
{
    double step = pow(10, floor(log10(viewport_point_size(view, center_in_sight(view, picture.center)))));
    double *lengths[] = {&picture.center.x, &picture.center.y, &picture.center.z, &picture.height};
    for (int i = 0; i < 4; i++)
        *lengths[i] = clamp(snap_round(*lengths[i], step), -SCENE_MAX_VALUE, SCENE_MAX_VALUE) + 0.0;
    return picture;
}

ReferencePicture reference_fit_to_view(const Viewport *view, double aspect)
{
    Covered covered = view->covered;
    double width = max_of(view->camera.width - 2 * max_of(covered.left_px, covered.right_px), view->camera.width / 2.0);
    double height =
        max_of(view->camera.height - 2 * max_of(covered.top_px, covered.bottom_px), view->camera.height / 2.0);
    double pixel = camera_pixel_size_at(&view->camera, viewport_target_depth(view));
    return tidied(
        (ReferencePicture){.center = view->viewpoint.target, .height = FILL * pixel * min_of(height, width / aspect)},
        view);
}

void reference_tool_unlock(ReferenceTool *tool, const Scene *scene, bool is_unlocked)
{
    tool->is_unlocked = is_unlocked;
    tool->unlocked_at = scene->journal.revision;
}

bool reference_tool_is_unlocked(const ReferenceTool *tool, const Scene *scene)
{
    return tool->is_unlocked && tool->unlocked_at == scene->journal.revision;
}

ReferencePart reference_tool_pick(const ReferenceTool *tool, const Scene *scene, const Viewport *view, Pixel cursor)
{
    ReferenceFrame frame;
    if (!reference_tool_is_unlocked(tool, scene) || !reference_frame(tool, scene, view, &frame))
        return REFERENCE_OUTSIDE;
    for (int corner = 0; corner < REFERENCE_CORNERS; corner++)
        if (pixel_distance(reference_corner(frame, corner), cursor) <= viewport_reach_px(view, CORNER_REACH))
            return (ReferencePart)corner;
    Pixel a = frame.top_left, b = frame.bottom_right;
    return (cursor.x - a.x) * (cursor.x - b.x) <= 0 && (cursor.y - a.y) * (cursor.y - b.y) <= 0 ? REFERENCE_INSIDE
                                                                                                : REFERENCE_OUTSIDE;
}

// The point of the picture's plane that a pixel shows.
static Vec3 point_at(const Viewport *view, Vec3 center, Pixel pixel)
{
    return vec3_add(center, viewport_step_to(view, center_in_sight(view, center), pixel));
}

void reference_tool_begin(ReferenceTool *tool, const Scene *scene, const Viewport *view, Pixel cursor)
{
    tool->view = reference_facing_view(view);
    tool->held = reference_tool_pick(tool, scene, view, cursor);
    tool->start = scene->settings.references[tool->view];
    tool->grabbed = point_at(view, tool->start.center, cursor);
}

void reference_tool_drag(const ReferenceTool *tool, EditSession *session, const Viewport *view, Pixel cursor)
{
    if (viewport_axis(view) < 0 || reference_facing_view(view) != tool->view ||
        !history_keep_settings(&session->history))
        return;
    ReferencePicture picture = tool->start;
    Vec3 travel = vec3_sub(point_at(view, picture.center, cursor), tool->grabbed), right, up;
    if (tool->held == REFERENCE_INSIDE) {
        picture.center = vec3_add(picture.center, travel);
    } else {
        reference_axes(tool->view, view->viewpoint.z_up, &right, &up);
        bool is_right = (tool->held & 1) != picture.flipped;
        // From the opposite corner to the held one, for a height of 1.
        Vec3 diagonal =
            vec3_step(vec3_scale(up, tool->held & 2 ? -1 : 1), right, (is_right ? 1 : -1) * tool->aspects[tool->view]);
        double least = LEAST_HEIGHT * viewport_point_size(view, center_in_sight(view, picture.center));
        picture.height = max_of(picture.height + vec3_dot(travel, diagonal) / vec3_dot(diagonal, diagonal), least);
        picture.center = vec3_step(picture.center, diagonal, (picture.height - tool->start.height) / 2);
    }
    session->scene->settings.references[tool->view] = tidied(picture, view);
}
