// Where a capsule falls in a view's picture, as shaders/march/footprint.glsl works it out.
#pragma once

#include "view.h"

// A circle around a sphere's picture.
typedef struct {
    double x, y, radius; // in pixels; the radius is infinite when the sphere reaches behind the eye
    double nearest;      // the sphere's least depth
} Circle;

// The sphere is first widened to a radius of `least_px`.
static inline Circle circle_of(const View *view, Vec3 center, double radius, double least_px)
{
    const double margin_px = 0.03; // more than the shader leaves
    const Camera *camera = &view->camera;
    Vec3 offset = vec3_sub(center, camera->eye);
    double x = vec3_dot(offset, camera->right), y = vec3_dot(offset, camera->up), z = vec3_dot(offset, camera->forward);
    radius = max_of(radius, least_px * camera_pixel_size_at(camera, z));
    double to_px, radius_px;
    if (camera->orthographic) {
        to_px = 1 / camera->pixel_size;
        radius_px = radius * to_px;
    } else if (z > radius) {
        double inverse = 1 / (z * (z - radius) * camera->pixel_size);
        to_px = inverse * (z - radius);
        double per_depth = to_px * camera->pixel_size, slope_sq = (x * x + y * y) * per_depth * per_depth;
        radius_px = radius * inverse * z * (1 + 0.5 * slope_sq); // No less than the shader's square root.
    } else {
        return (Circle){0, 0, INFINITY, z - radius};
    }
    return (Circle){view->center_x_px + x * to_px, view->center_y_px + y * to_px, radius_px + margin_px, z - radius};
}

// What lies within `radius` of the line between two points, and the rectangle around that.
typedef struct {
    double x, y, dx, dy, radius;
    double left, bottom, right, top;
    double nearest;
} Footprint;

static inline Footprint footprint_between(Circle a, Circle b)
{
    return (Footprint){a.x,
                       a.y,
                       b.x - a.x,
                       b.y - a.y,
                       max_of(a.radius, b.radius),
                       min_of(a.x - a.radius, b.x - b.radius),
                       min_of(a.y - a.radius, b.y - b.radius),
                       max_of(a.x + a.radius, b.x + b.radius),
                       max_of(a.y + a.radius, b.y + b.radius),
                       min_of(a.nearest, b.nearest)};
}

// The pixels whose centres are in the rectangle, and in the picture. There may be none.
static inline Tile footprint_pixels(const Footprint *footprint, const View *view)
{
    double width = view->camera.width, height = view->camera.height;
    Tile pixels = {.x = (int)(clamp(footprint->left, 0, width) + 0.5),
                   .y = (int)(clamp(footprint->bottom, 0, height) + 0.5)};
    pixels.width = (int)(clamp(footprint->right, 0, width) + 0.5) - pixels.x;
    pixels.height = (int)(clamp(footprint->top, 0, height) + 0.5) - pixels.y;
    return pixels;
}

// Whether the footprint comes within `margin` of a point.
static inline bool footprint_reaches(const Footprint *footprint, double x_px, double y_px, double margin)
{
    double x = x_px - footprint->x, y = y_px - footprint->y, dx = footprint->dx, dy = footprint->dy;
    double h = clamp((x * dx + y * dy) * (1 / (dx * dx + dy * dy + 1e-30)), 0, 1), reach = footprint->radius + margin;
    return (x - h * dx) * (x - h * dx) + (y - h * dy) * (y - h * dy) <= reach * reach;
}

// What has been drawn so far: a depth buffer, bottom row first.
typedef struct {
    const float *values; // NULL before anything is drawn
    double per_depth;    // takes a depth in scene units to one of the values
} DrawnDepths;
