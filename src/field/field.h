// The field whose zero is the surface: capsules, blended. shaders/blend.glsl has the same functions, and
// docs/mathematics.md explains them.
#pragma once

#include "shape.h"

// How much a surface at this distance adds to the blend: 1 on it, falling smoothly to 0 at k. Needs k > 0.
static inline double blend_weight(double distance, double k)
{
    double closeness = max_of(0, 1 - distance / k);
    return closeness * closeness * closeness;
}

// A node of degree n is counted by n segments, so n - 1 of its weights are taken back, each segment taking this share.
static inline double blend_share(uint32_t degree)
{
    return degree > 1 ? (degree - 1.0) / degree : 0;
}

// One part's term of the sum at p, given its capsule's distance from p. It is 0 from k away.
static inline double blend_term(Vec3 p, const Part *part, double distance, double k)
{
    const Capsule *capsule = &part->capsule;
    return blend_weight(distance, k) -
           blend_share(part->degrees[0]) * blend_weight(vec3_distance(p, capsule->a) - capsule->ra, k) -
           blend_share(part->degrees[1]) * blend_weight(vec3_distance(p, capsule->b) - capsule->rb, k);
}

// The field, from the least distance to a capsule and the sum of the terms.
static inline double blend_field(double hard, double sum, double k)
{
    return k == 0 || hard >= k ? hard : min_of(hard, k * (1 - cbrt(max_of(sum, 0))));
}

// The field at p in scene units: negative inside, and infinite when the shape is empty.
double field_at(const Shape *shape, Vec3 p);

// The same from the listed parts alone. It is exact if they include the nearest one and all within the blend distance.
double field_among(const Shape *shape, const uint32_t *parts, size_t count, Vec3 p);

typedef struct {
    Vec3 normal; // of length 1, pointing out; zero where the field has no slope
    Vec3 color;  // in linear light
} Surface;

// How the surface looks at a point on or near it.
Surface field_surface(const Shape *shape, Vec3 p);
