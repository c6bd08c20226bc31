// Whether two triangles of a mesh stay clear of each other, by enough that rounding cannot make them cross.
#pragma once

#include "geom/vec3.h"

#include <stdint.h>

typedef struct {
    uint32_t vertices[3];
    Vec3 corners[3];
    Vec3 normal; // of length 1
} Facet;

// True if they are `gap` apart, but for the vertices and the edge that they share. It may be false for a little more.
bool facets_are_clear(const Facet *a, const Facet *b, double gap);
