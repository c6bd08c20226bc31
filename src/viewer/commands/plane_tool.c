#include "viewer/commands/plane_tool.h"

#include "edit/groups/plane_edit.h"
#include "viewer/picking/pick.h"
#include "viewer/picking/snap.h"

// In points.
static const double HANDLE_REACH = 11, OUTLINE_MARGIN = 24;

static double half_extent(Box box, Vec3 direction)
{
    return 0.5 * vec3_dot(box_size(box), (Vec3){fabs(direction.x), fabs(direction.y), fabs(direction.z)});
}

// The side with the lowest cost gets the handle. That is the one nearest the eye, unless it is out of the picture or
// in front of the shape.
static double handle_cost(const Viewport *view, Vec3 center, Vec3 handle)
{
    const Camera *camera = &view->camera;
    Pixel pixel;
    bool in_picture = viewport_project(view, handle, &pixel) && pixel.x > 0 && pixel.x < camera->width && pixel.y > 0 &&
                      pixel.y < camera->height - 2 * OUTLINE_MARGIN * view->scale;
    Vec3 outward = vec3_normalize(vec3_sub(handle, center));
    double away = vec3_dot(outward, camera->forward);
    return 8 * !in_picture + 4 * (fabs(away) > 0.97) + away + 0.01 * vec3_dot(outward, camera->right);
}

PlaneOutline plane_tool_outline(const EditSession *session, const Viewport *view, uint32_t plane)
{
    ScenePlane unit = session->shape->planes[plane];
    Box bounds = shape_bounds(session->shape);
    if (box_is_empty(bounds))
        bounds = box_of_sphere(view->viewpoint.target, 0);
    Vec3 center = vec3_step(box_center(bounds), unit.normal, -plane_distance(unit, box_center(bounds)));
    Vec3 across =
        vec3_normalize(vec3_cross(unit.normal, fabs(unit.normal.x) < 0.9 ? (Vec3){1, 0, 0} : (Vec3){0, 1, 0}));
    Vec3 along = vec3_cross(unit.normal, across);
    double margin = OUTLINE_MARGIN * viewport_point_size(view, center);
    across = vec3_scale(across, half_extent(bounds, across) + margin);
    along = vec3_scale(along, half_extent(bounds, along) + margin);

    PlaneOutline outline = {.normal = unit.normal};
    Vec3 sides[] = {across, along, vec3_scale(across, -1), vec3_scale(along, -1)};
    double least = INFINITY;
    for (int i = 0; i < 4; i++) {
        Vec3 middle = vec3_add(center, sides[i]);
        outline.corners[i] = vec3_add(middle, sides[(i + 1) % 4]);
        double cost = handle_cost(view, center, middle);
        if (cost < least) {
            least = cost;
            outline.handle = middle;
        }
    }
    return outline;
}

uint32_t plane_tool_pick(const EditSession *session, const Viewport *view, Pixel pixel)
{
    uint32_t best = NO_INDEX;
    double least = viewport_reach_px(view, HANDLE_REACH);
    for (uint32_t plane = 0; plane < session->shape->plane_count; plane++) {
        Pixel handle;
        if (viewport_project(view, plane_tool_outline(session, view, plane).handle, &handle) &&
            pixel_distance(handle, pixel) <= least) {
            least = pixel_distance(handle, pixel);
            best = plane;
        }
    }
    return best;
}

void plane_tool_begin(PlaneTool *tool, const EditSession *session, const Viewport *view)
{
    tool->chosen = tool->hovered;
    tool->grab = plane_tool_outline(session, view, tool->chosen).handle;
    tool->start_offset = session->scene->settings.planes[tool->chosen].offset;
}

void plane_tool_slide(const PlaneTool *tool, EditSession *session, const Viewport *view, Pixel from, Input to)
{
    if (pixel_distance(from, to.cursor) < view->scale && session->history.open_count == 0)
        return; // It is only a click so far.
    Vec3 normal = session->shape->planes[tool->chosen].normal, ahead = vec3_add(tool->grab, normal);
    double facing = vec3_dot(normal, camera_ray(&view->camera, from.x, from.y).direction);
    // Face on, where a slide cannot be seen, moving up goes further away.
    double distance = fabs(facing) > 0.95
                          ? facing * (from.y - to.cursor.y) / view->scale * viewport_point_size(view, tool->grab)
                          : pick_along(view, to.cursor, tool->grab, ahead) - pick_along(view, from, tool->grab, ahead);
    double spacing =
        to.modifiers & WITH_CTRL ? snap_grid_spacing(view, tool->grab) : viewport_round_length(view, tool->grab, 0.4);
    plane_edit_set_offset(session, tool->chosen, snap_round(tool->start_offset + distance, spacing));
}
