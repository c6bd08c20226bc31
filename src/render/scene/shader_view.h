// A view as shaders/march/view.glsl has it, and where things fall in its picture.
#pragma once

#include "render/scene/part_rows.h"
#include "render/view.h"

#include <cglm/struct.h>

typedef struct {
    View view;
    mat3s to_view;
    vec3s eye;
    double scale;                    // from scene units to the shaders'
    double depth_scale;              // from the shaders' units to the depth buffer's
    double edges[4], edge_slants[4]; // the frustum's sides: left, bottom, right and top
} ShaderView;

ShaderView shader_view_make(ShaderSpace space, const Shape *shape, const View *view);

static inline vec3s to_floats(Vec3 v)
{
    return (vec3s){{(float)v.x, (float)v.y, (float)v.z}};
}

static inline mat4s mat4_of(mat3s rotation)
{
    mat4s matrix = glms_mat4_identity();
    for (int column = 0; column < 3; column++)
        matrix.col[column] = glms_vec4(rotation.col[column], 0);
    return matrix;
}

// A direction's components to the right, up and forward.
static inline Vec3 turned_to_view(const Camera *camera, Vec3 v)
{
    return (Vec3){vec3_dot(v, camera->right), vec3_dot(v, camera->up), vec3_dot(v, camera->forward)};
}

// The pixels whose centres are in a rectangle, and in the picture. There may be none.
static inline Tile pixels_within(const View *view, double left, double bottom, double right, double top)
{
    double width = view->camera.width, height = view->camera.height;
    Tile pixels = {.x = (int)(clamp(left, 0, width) + 0.5), .y = (int)(clamp(bottom, 0, height) + 0.5)};
    pixels.width = (int)(clamp(right, 0, width) + 0.5) - pixels.x;
    pixels.height = (int)(clamp(top, 0, height) + 0.5) - pixels.y;
    return pixels;
}

// The part of the picture that a sphere can cover.
typedef struct {
    Tile pixels;       // none when it is out of view
    float nearest;     // its least depth, as the depth buffer has it; 0 when it reaches behind the eye
    float px_per_unit; // where it is nearest; infinite when it reaches behind the eye
} Footprint;

// Grows the sphere's picture by `margin_px` all round.
Footprint footprint_of_sphere(const ShaderView *view, Vec3 center, double radius, double margin_px);

// The same for a centre in view space, with no test against the frustum. It is inline and has no branches, so that
// a pass's loop over clusters is vectorised.
static inline Footprint footprint_in_view(const ShaderView *view, Vec3 p, double radius, double margin_px)
{
    const Camera *camera = &view->view.camera;
    double flat = camera->orthographic, near = flat + (1 - flat) * (p.z - radius);
    bool is_bounded = near > 0;
    // The picture of the sphere's box, whose near face is the larger.
    double far = flat + (1 - flat) * (p.z + radius), per_both = 1 / (camera->pixel_size * near * far);
    double at_near = per_both * far, at_far = per_both * near;
    double low[2], high[2];
#pragma GCC unroll 2
    for (int axis = 0; axis < 2; axis++) {
        double middle = axis ? view->view.center_y_px : view->view.center_x_px, along = axis ? p.y : p.x;
        low[axis] = is_bounded ? middle + (along - radius) * (along < radius ? at_near : at_far) - margin_px : 0;
        high[axis] = is_bounded ? middle + (along + radius) * (along > -radius ? at_near : at_far) + margin_px : 1e30;
    }
    double nearest = is_bounded ? max_of(p.z - radius - margin_px * camera->pixel_size * far, 0) : 0;
    return (Footprint){pixels_within(&view->view, low[0], low[1], high[0], high[1]),
                       (float)(0.99999 * nearest * view->scale * view->depth_scale),
                       (float)(is_bounded ? at_near : INFINITY)};
}

static inline bool footprint_is_empty(Footprint footprint)
{
    return footprint.pixels.width == 0 || footprint.pixels.height == 0;
}
