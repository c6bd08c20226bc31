// Polyline simplification: the fewest of a line's points that stay near all the others.
#pragma once

#include "base/containers/u32_list.h"
#include "geom/vec3.h"

typedef struct {
    const Vec3 *points;
    size_t count;     // at least 1
    double tolerance; // how far a point may be from the segment that replaces it
} Polyline;

// Whether the segment from points[from] to points[to] can replace the points between them.
bool polyline_fits(Polyline line, size_t from, size_t to);

// Appends the indices of the points to keep, the first and the last included. False when out of memory.
bool polyline_simplify(Polyline line, U32List *kept);
