// The coordinates that a shader's writer sees, in an export and in shaders that are edited live.
#pragma once

#include "field/shape/shape.h"

// A point is (the scene's - origin) / unit.
typedef struct {
    Vec3 origin;
    double unit;
} ExportFrame;

// The scene's own coordinates, unless floats cannot hold those.
static inline ExportFrame export_frame_of(const Shape *shape)
{
    // A float has 7 digits. Keep most of them for the shape, and keep the fourth powers of lengths in range.
    const double furthest_sizes = 8, least_size = 1e-5, greatest_size = 1e8;
    Box bounds = box_grow(shape_bounds(shape), shape->swell);
    double size = box_diagonal(bounds);
    if (!(size > 0))
        return (ExportFrame){.unit = 1};
    double decade = pow(10, floor(log10(size)));
    Vec3 center = box_center(bounds);
    ExportFrame frame = {.unit = size < least_size || size > greatest_size ? decade : 1};
    if (vec3_length(center) > furthest_sizes * size)
        frame.origin = (Vec3){round(center.x / decade) * decade, round(center.y / decade) * decade,
                              round(center.z / decade) * decade};
    return frame;
}

static inline Vec3 in_frame(ExportFrame frame, Vec3 p)
{
    return vec3_scale(vec3_sub(p, frame.origin), 1 / frame.unit);
}
