#include "render/camera.h"

#include "field/field.h"
#include "scene/measure.h"

static double half_height_at_unit_depth(Viewpoint viewpoint)
{
    return tan(viewpoint.fov_degrees * PI / 360);
}

Camera camera_make(Viewpoint viewpoint, int width, int height)
{
    Camera camera = {.eye = viewpoint.eye,
                     .width = width,
                     .height = height,
                     .orthographic = viewpoint.orthographic,
                     .z_up = viewpoint.z_up};
    Vec3 sight = vec3_sub(viewpoint.target, viewpoint.eye);
    double distance = vec3_length(sight);
    // Dividing, unlike multiplying by the inverse, leaves an axis view's vectors exactly 0 and 1.
    camera.forward =
        distance > 0 ? (Vec3){sight.x / distance, sight.y / distance, sight.z / distance} : (Vec3){0, 0, -1};
    Vec3 ahead = to_y_up(camera.forward, camera.z_up);
    double level = hypot(ahead.x, ahead.z);
    camera.right = from_y_up(level > 0 ? (Vec3){-ahead.z / level, 0, ahead.x / level} : (Vec3){1, 0, 0}, camera.z_up);
    camera.up = vec3_cross(camera.right, camera.forward);
    camera.pixel_size = 2 * half_height_at_unit_depth(viewpoint) / height * (camera.orthographic ? distance : 1);
    return camera;
}

Projected camera_project(const Camera *camera, Vec3 p)
{
    Vec3 offset = vec3_sub(p, camera->eye);
    double depth = vec3_dot(offset, camera->forward), size = camera_pixel_size_at(camera, depth);
    if (size <= 0)
        return (Projected){.depth = depth};
    return (Projected){0.5 * camera->width + vec3_dot(offset, camera->right) / size,
                       0.5 * camera->height - vec3_dot(offset, camera->up) / size, depth};
}

Vec3 camera_unproject(const Camera *camera, Projected projected)
{
    double size = camera_pixel_size_at(camera, projected.depth);
    Vec3 offset = vec3_scale(camera->forward, projected.depth);
    offset = vec3_step(offset, camera->right, (projected.x_px - 0.5 * camera->width) * size);
    offset = vec3_step(offset, camera->up, (0.5 * camera->height - projected.y_px) * size);
    return vec3_add(camera->eye, offset);
}

// Moves an eye back from a target until the spheres shown to it fit in the picture.
typedef struct {
    Viewpoint viewpoint;
    Camera camera;
    double slope_x, slope_y; // of the part of the picture to fill
    double distance;
} Framing;

static Framing framing_start(Viewpoint viewpoint, Vec3 target, double aspect)
{
    const double fill = 0.88;
    double slope = fill * half_height_at_unit_depth(viewpoint);
    Framing framing = {viewpoint, camera_make(viewpoint, 1, 1), slope * aspect, slope, 0};
    framing.viewpoint.target = target;
    return framing;
}

static void framing_include(Framing *framing, Vec3 center, double radius)
{
    Vec3 offset = vec3_sub(center, framing->viewpoint.target);
    double toward_eye = radius - vec3_dot(offset, framing->camera.forward);
    double needed = max_of((fabs(vec3_dot(offset, framing->camera.right)) + radius) / framing->slope_x,
                           (fabs(vec3_dot(offset, framing->camera.up)) + radius) / framing->slope_y);
    needed = framing->viewpoint.orthographic ? max_of(needed, 1.05 * toward_eye) : needed + toward_eye;
    framing->distance = max_of(framing->distance, needed);
}

static Viewpoint framing_finish(Framing framing)
{
    Vec3 target = framing.viewpoint.target;
    // A point has no size to fit, and far from the origin the eye must still differ from the target.
    double distance = max_of(framing.distance > 0 ? framing.distance : 4, 1e-12 * vec3_length(target));
    framing.viewpoint.eye = vec3_step(target, framing.camera.forward, -distance);
    return framing.viewpoint;
}

Viewpoint viewpoint_frame(Viewpoint viewpoint, Box box, double aspect)
{
    Framing framing = framing_start(viewpoint, box_center(box), aspect);
    for (int corner = 0; corner < 8 && !box_is_empty(box); corner++)
        framing_include(&framing, box_corner(box, corner), 0);
    return framing_finish(framing);
}

static Vec3 telling_direction(Vec3 size)
{
    double longest = max_of(size.x, max_of(size.y, size.z));
    if (size.z == 0)
        return (Vec3){0, 0, 1};
    if (size.x == 0)
        return (Vec3){1, 0, 0};
    if (size.y == 0)
        return (Vec3){0, 1, 0};
    if (size.y < 0.3 * min_of(size.x, size.z))
        return (Vec3){0.3, 1.2, 1};
    return size.x < 0.6 * size.z && size.z > 0.5 * longest ? (Vec3){1, 0.3, 0.4} : (Vec3){0.4, 0.3, 1};
}

static bool reaches_out_to(const Shape *shape, Vec3 center, double distance)
{
    static const Vec3 ways[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    for (int i = 0; i < 6; i++)
        if (field_at(shape, vec3_step(center, ways[i], distance)) <= 0)
            return true;
    return false;
}

// The room to leave around each capsule. A blend wider than the whole scene swells separate pieces in proportion, but
// hardly a connected one, which would be lost in that much room.
static double room_for_blend(const Shape *shape)
{
    Box bounds = shape_bounds(shape);
    double room = 0.25 * shape->swell, size = box_diagonal(bounds);
    while (size > 0 && room > 0.25 * size && !reaches_out_to(shape, box_center(bounds), 0.5 * (size + room)))
        room *= 0.5;
    return room;
}

Viewpoint viewpoint_of_scene(const Scene *scene, const Shape *shape, double aspect)
{
    Viewpoint viewpoint = scene->has_viewpoint ? scene->viewpoint : (Viewpoint){.fov_degrees = 35};
    viewpoint.z_up = scene->settings.z_up;
    if (scene->has_viewpoint)
        return viewpoint;
    Vec3 size = box_size(scene_bounds(scene));
    viewpoint.eye = from_y_up(telling_direction(scene->settings.z_up ? (Vec3){size.x, size.z, size.y} : size),
                              scene->settings.z_up);
    return viewpoint_frame_shape(viewpoint, shape, aspect);
}

Viewpoint viewpoint_frame_shape(Viewpoint viewpoint, const Shape *shape, double aspect)
{
    Framing framing = framing_start(viewpoint, box_center(shape_bounds(shape)), aspect);
    double room = room_for_blend(shape);
    for (uint32_t i = 0; i < shape->part_slots; i++) {
        const Capsule *capsule = &shape->parts[i].capsule;
        if (part_is_solid(shape, &shape->parts[i]) && shape->parts[i].kind != PART_SLAB) {
            framing_include(&framing, capsule->a, capsule->ra + room);
            framing_include(&framing, capsule->b, capsule->rb + room);
        }
    }
    Viewpoint framed = framing_finish(framing);
    if (shape->plane_count == 0)
        return framed;
    Viewpoint boxed = viewpoint_frame(viewpoint, box_grow(shape_bounds(shape), room), aspect); // Planes leave less.
    return vec3_distance(boxed.eye, boxed.target) < framing.distance ? boxed : framed;
}

// The eye must stay outside a deep shape, which would leave that small in the picture, so the lens narrows to make up.
Viewpoint viewpoint_along_axis(AxisView view, bool z_up, const Shape *shape, double aspect)
{
    Vec3 eye = {view == AXIS_VIEW_SIDE, view == AXIS_VIEW_TOP, view == AXIS_VIEW_FRONT};
    Viewpoint lens = {.eye = from_y_up(eye, z_up), .fov_degrees = 35, .orthographic = true, .z_up = z_up};
    Viewpoint best = viewpoint_frame_shape(lens, shape, aspect);
    while (lens.fov_degrees > 0.1 && box_diagonal(shape_bounds(shape)) > 0) {
        lens.fov_degrees /= 2;
        Viewpoint narrower = viewpoint_frame_shape(lens, shape, aspect);
        if (camera_make(narrower, 1, 1).pixel_size > 0.99 * camera_make(best, 1, 1).pixel_size)
            break;
        best = narrower;
    }
    return best;
}

AxisView axis_view_of_box(Box box, bool z_up)
{
    Vec3 size = to_y_up(box_size(box), z_up);
    double front = fabs(size.x * size.y), side = fabs(size.z * size.y), top = fabs(size.x * size.z);
    return 1.25 * front >= max_of(side, top) ? AXIS_VIEW_FRONT : side >= top ? AXIS_VIEW_SIDE : AXIS_VIEW_TOP;
}

Heading viewpoint_heading(Viewpoint viewpoint)
{
    Camera camera = camera_make(viewpoint, 1, 1);
    Vec3 right = to_y_up(camera.right, camera.z_up), ahead = to_y_up(camera.forward, camera.z_up);
    return (Heading){atan2(-right.z, right.x), asin(clamp(-ahead.y, -1, 1))};
}

Vec3 heading_direction(Heading heading, bool z_up)
{
    double level = cos(heading.pitch);
    return from_y_up((Vec3){sin(heading.yaw) * level, sin(heading.pitch), cos(heading.yaw) * level}, z_up);
}

Heading heading_of_direction(Vec3 direction, bool z_up)
{
    Vec3 v = to_y_up(direction, z_up);
    return (Heading){atan2(v.x, v.z), asin(clamp(v.y, -1, 1))};
}

Viewpoint viewpoint_orbit(Viewpoint viewpoint, double yaw, double pitch)
{
    const double steepest = PI / 2 - 1e-4; // At the pole itself the heading would be lost.
    Heading start = viewpoint_heading(viewpoint);
    Vec3 back =
        heading_direction((Heading){start.yaw + yaw, clamp(start.pitch + pitch, -steepest, steepest)}, viewpoint.z_up);
    viewpoint.eye = vec3_step(viewpoint.target, back, vec3_distance(viewpoint.eye, viewpoint.target));
    return viewpoint;
}
