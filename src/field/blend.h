// The blend's kernel, and the bounds that follow from its being a cubic. shaders/blend.glsl has the same kernel, and
// docs/mathematics.md explains it.
#pragma once

#include "geom/slab.h"

#include <stdint.h>

// 1 on a surface, falling to 0 at the blend distance k. Needs k > 0.
static inline double blend_closeness(double distance, double k)
{
    return max_of(0, 1 - distance / k);
}

// How much a surface adds to the blend's sum.
static inline double blend_cubic(double closeness)
{
    return closeness * closeness * closeness;
}

// The cubic's first derivative, and half its second. The latter only rises, so where the closeness changes by x and
// never passes `peak`, the cubic is at least its tangent and at most blend_bend(peak) x² above it.
static inline double blend_slope(double closeness)
{
    return 3 * closeness * closeness;
}

static inline double blend_bend(double peak)
{
    return 3 * peak;
}

static inline double blend_weight(double distance, double k)
{
    return blend_cubic(blend_closeness(distance, k));
}

// The inverse: the distance at which one surface alone would give this sum.
static inline double blend_distance(double sum, double k)
{
    return k * (1 - cbrt(max_of(sum, 0)));
}

// A node of degree n is counted by n segments, so n - 1 of its weights are subtracted: this share by each segment. That
// makes the sum one loop over segments.
static inline double blend_share(uint32_t degree)
{
    return degree > 1 ? (degree - 1.0) / degree : 0;
}

// One capsule's term of the sum at p, given its distance from p. It is 0 from k away.
static inline double blend_term(Vec3 p, const Capsule *capsule, const double shares[2], double distance, double k)
{
    return blend_weight(distance, k) - shares[0] * blend_weight(vec3_distance(p, capsule->a) - capsule->ra, k) -
           shares[1] * blend_weight(vec3_distance(p, capsule->b) - capsule->rb, k);
}

// One slab's term, given its distance from p. Its sides count as segments, so it takes back what they add for a face
// alone. It is 0 from k away, may be negative, and is never more than the slab's own weight.
static inline double slab_term(Vec3 p, const Slab *slab, double distance, double k)
{
    double term = blend_weight(distance, k);
    for (int i = 0; i < 3; i++) {
        Capsule side = slab_side(slab, i);
        term += blend_weight(vec3_distance(p, side.a) - side.ra, k) - blend_weight(capsule_distance(p, &side), k);
    }
    return term;
}

// A group's field, from the least distance to a capsule and the sum of the terms.
static inline double blend_field(double hard, double sum, double k)
{
    return k == 0 || hard >= k ? hard : min_of(hard, blend_distance(sum, k));
}

// The most that a joint adds to the sum beyond its nearer capsule, where they bend by an angle in radians.
//
// At distance s from the node, a capsule is nearer than the node's sphere by s (1 - cos a), where a is the angle by
// which the point lies on the capsule's side. The two angles add up to no more than the bend, so the lesser is at most
// half of it. The weight's slope, 3 (1 - x / k)² / k, times s = r + x, is at most 3 (r + 4 k / 27) / k.
static inline double blend_joint_excess(double bend, double radius, double k)
{
    double cosine = cos(0.5 * clamp(bend, 0, 3));
    return (1 - cosine) / cosine * blend_slope(1) * (radius / k + 4.0 / 27);
}

// How near two fields are to each other, from 0 when they are `soft` apart to 1 when they are equal.
static inline double smooth_overlap(double a, double b, double soft)
{
    return fabs(a - b) < soft ? 1 - fabs(a - b) / soft : 0;
}

// The polynomial smooth minimum: the lesser of two fields, with the crease between them rounded off.
static inline double smooth_min(double a, double b, double soft)
{
    double h = smooth_overlap(a, b, soft);
    return min_of(a, b) - 0.25 * soft * h * h;
}

// How much of smooth_min's slope comes from b, from 0 to 1. Colours mix by it too.
static inline double smooth_share(double a, double b, double soft)
{
    double h = smooth_overlap(a, b, soft);
    return b < a ? 1 - 0.5 * h : 0.5 * h;
}

// How much of a paint group's colour shows where its field is g, from 0 to 1.
static inline double paint_share(double g, double soft)
{
    if (fabs(g) >= 0.5 * soft)
        return g < 0;
    double x = 0.5 - g / soft;
    return x * x * (3 - 2 * x);
}
