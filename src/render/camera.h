// From pixels to rays and back. Pixel coordinates run right and down from the picture's top left corner, so the first
// pixel's centre is (0.5, 0.5).
#pragma once

#include "field/shape/shape.h"

// A viewpoint fitted to a picture.
typedef struct {
    Vec3 eye, right, up, forward;
    // One pixel's height in scene units: at any depth when orthographic, and otherwise at depth 1.
    double pixel_size;
    int width, height;
    bool orthographic, z_up;
} Camera;

// Between a scene's directions and those of a world in which +Y is up. With `z_up`, the scene's -Y faces the viewer.
static inline Vec3 from_y_up(Vec3 v, bool z_up)
{
    return z_up ? (Vec3){v.x, 0 - v.z, v.y} : v;
}

static inline Vec3 to_y_up(Vec3 v, bool z_up)
{
    return z_up ? (Vec3){v.x, v.z, 0 - v.y} : v;
}

// A camera that looks straight up or down has +X to its right.
Camera camera_make(Viewpoint viewpoint, int width, int height);

// It starts at the eye, or, when orthographic, on the plane through the eye.
static inline Ray camera_ray(const Camera *camera, double x_px, double y_px)
{
    Vec3 across = vec3_add(vec3_scale(camera->right, (x_px - 0.5 * camera->width) * camera->pixel_size),
                           vec3_scale(camera->up, (0.5 * camera->height - y_px) * camera->pixel_size));
    if (camera->orthographic)
        return (Ray){vec3_add(camera->eye, across), camera->forward};
    return (Ray){camera->eye, vec3_normalize(vec3_add(camera->forward, across))};
}

// One pixel's height in scene units, at a depth along `forward`.
static inline double camera_pixel_size_at(const Camera *camera, double depth)
{
    return camera->orthographic ? camera->pixel_size : camera->pixel_size * depth;
}

typedef struct {
    double x_px, y_px; // meaningless unless depth > 0
    double depth;      // along `forward`, in scene units
} Projected;

Projected camera_project(const Camera *camera, Vec3 p);

// The point at a depth along `forward` that a pixel shows.
Vec3 camera_unproject(const Camera *camera, Projected projected);

// Keeps a viewpoint's direction and lens, and moves it so that a box fills most of a picture `aspect` times as wide as
// it is high.
Viewpoint viewpoint_frame(Viewpoint viewpoint, Box box, double aspect);

// The same for a shape, which it fits more closely than its box would.
Viewpoint viewpoint_frame_shape(Viewpoint viewpoint, const Shape *shape, double aspect);

// The scene's own viewpoint, or else one that frames it: face on when it is flat, and otherwise from a little aside.
Viewpoint viewpoint_of_scene(const Scene *scene, const Shape *shape, double aspect);

// With +Y up, the eye is toward +Z, +X or +Y. With +Z up, it is toward -Y, +X or +Z.
typedef enum { AXIS_VIEW_FRONT, AXIS_VIEW_SIDE, AXIS_VIEW_TOP } AxisView;

// An orthographic view of the whole shape, in which lengths across the picture can be measured.
Viewpoint viewpoint_along_axis(AxisView view, bool z_up, const Shape *shape, double aspect);

// The one in which a box looks largest, or the front if that is nearly as good.
AxisView axis_view_of_box(Box box, bool z_up);

// Where the eye is from the target, in radians: about the up axis from the front, and above the horizon.
typedef struct {
    double yaw, pitch;
} Heading;

Heading viewpoint_heading(Viewpoint viewpoint);

// To and from a direction of length 1.
Vec3 heading_direction(Heading heading, bool z_up);
Heading heading_of_direction(Vec3 direction, bool z_up);

// Turns the eye about the target: about the up axis, and then upward, stopping at the poles. Angles are in radians.
Viewpoint viewpoint_orbit(Viewpoint viewpoint, double yaw, double pitch);
