// Whether two triangles of a mesh stay clear of each other, by enough that rounding cannot make them cross.
#pragma once

#include "geom/vec3.h"

#include <stdint.h>

typedef struct {
    uint32_t vertices[3];
    Vec3 corners[3];
    Vec3 normal; // of length 1
} Facet;

// True if they are `gap` apart, except at the vertices or the edge that they share. The test is conservative: it may be
// false for triangles that are slightly further apart.
bool facets_are_clear(const Facet *a, const Facet *b, double gap);
