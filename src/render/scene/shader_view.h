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

static inline bool footprint_is_empty(Footprint footprint)
{
    return footprint.pixels.width == 0 || footprint.pixels.height == 0;
}
