// Fills outlines on a convex surface with triangles, by gift wrapping: each open side takes the point that keeps the
// triangle nearest to the surface, among those that it can reach without crossing another side.
#pragma once

#include "base/containers/u32_list.h"
#include "geom/vec3.h"

typedef struct {
    Vec3 position, normal;
    double height; // along the body's axis, scaled so that its square is added to the surface's own curvature
    uint32_t vertex;
    int open_sides, triangles; // that have it
    double lefts[2];           // scratch
} WrapPoint;

// What is left of it has no triangle yet.
typedef struct {
    uint32_t from, to;
} WrapSide;

typedef struct {
    uint32_t points[3];
    double room; // for the caller; NaN in a new one
} WrapTriangle;

// Starts zeroed.
typedef struct {
    WrapPoint *points;
    WrapSide *sides;
    WrapTriangle *triangles;
    U32List free_points; // those that a new triangle may have
    size_t point_count, point_capacity, side_count, side_capacity, triangle_count, triangle_capacity;
    bool is_out_of_memory;
} Wrap;

// Empties it, and keeps its memory.
void wrap_clear(Wrap *wrap);
void wrap_release(Wrap *wrap);

// These are false when out of memory.
bool wrap_add_point(Wrap *wrap, WrapPoint point);
bool wrap_add_side(Wrap *wrap, WrapSide side);
// Removes a triangle and opens its sides. The last triangle takes its place.
bool wrap_remove(Wrap *wrap, size_t triangle);
// Also false if the last of the open sides can take no point.
bool wrap_fill(Wrap *wrap);
