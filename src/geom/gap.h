// The least gap between two tapered capsules. With radii of 0, that is the distance between two segments.
#pragma once

#include "geom/capsule.h"

// The greatest magnitude of a component.
static inline double vec3_max_norm(Vec3 v)
{
    return max_of(fabs(v.x), max_of(fabs(v.y), fabs(v.z)));
}

// Like vec3_length, but right even when the squares would underflow.
static inline double vec3_length_unflushed(Vec3 v)
{
    double length = vec3_length(v);
    return length > 0x1p-400 ? length : vec3_length(vec3_scale(v, 0x1p600)) * 0x1p-600;
}

typedef struct {
    double denominator; // 0 for parallel lines, and then the rest is not finite
    double s, t;
} LineMeeting;

// Where the lines a + s u and c + t v meet, or come closest. `offset` is c - a.
static inline LineMeeting lines_meet(Vec3 u, Vec3 v, Vec3 offset)
{
    Vec3 n = vec3_cross(u, v);
    double s = vec3_dot(vec3_cross(offset, v), n), t = vec3_dot(vec3_cross(offset, u), n), denominator = vec3_dot(n, n);
    return (LineMeeting){denominator, s / denominator, t / denominator};
}

typedef struct {
    double gap;   // between the surfaces; negative where they cut into each other
    double at[2]; // where along each axis: 0 at a, 1 at b
} Gap;

// A quick test that settles most pairs. It may miss a gap that is wider, but never claims one that is not.
bool gap_clearly_exceeds(const Capsule *p, const Capsule *q, double width);

// Where a whole stretch ties for the least gap, to within `slack`, this gives its middle.
Gap gap_between(const Capsule *p, const Capsule *q, double slack);
