// How the surface looks at a point of its mesh.
#pragma once

#include "field/shape/shape.h"
#include "mesh/triangle_mesh.h"

typedef struct {
    Vec3 normal;    // in the mesh's axes
    uint32_t color; // 0xRRGGBB in sRGB
    Finish finish;
} Look;

// The first gives only the normal.
Look look_without_color(const Shape *shape, const MeshReport *report, Vec3 p);
Look look_with_color(const Shape *shape, const MeshReport *report, Vec3 p);

// Whether the whole surface has one colour and one finish, which `look` then gets.
bool look_is_uniform(const Shape *shape, Look *look);

// 1 for the least change that is kept sharp.
double look_color_change(Look a, Look b);
