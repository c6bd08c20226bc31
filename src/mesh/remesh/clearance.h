// Whether two triangles of a mesh stay clear of each other, by enough that rounding cannot make them cross.
#pragma once

#include "geom/box.h"

#include <stdint.h>

typedef struct {
    uint32_t vertices[3];
    Vec3 corners[3];
    Vec3 normal; // of length 1
} Facet;

static inline Facet facet_of(const uint32_t vertices[3], Vec3 a, Vec3 b, Vec3 c)
{
    return (Facet){
        {vertices[0], vertices[1], vertices[2]}, {a, b, c}, vec3_normalize(vec3_cross(vec3_sub(b, a), vec3_sub(c, a)))};
}

static inline Box facet_box(const Facet *facet)
{
    const Vec3 *at = facet->corners;
    return (Box){vec3_min(at[0], vec3_min(at[1], at[2])), vec3_max(at[0], vec3_max(at[1], at[2]))};
}

// Its least height.
double facet_height(const Facet *facet);

double facet_distance(const Facet *facet, Vec3 p);

// True if they are `gap` apart, except at the vertices or the edge that they share. The test is conservative: it may be
// false for triangles that are slightly further apart.
bool facets_are_clear(const Facet *a, const Facet *b, double gap);
