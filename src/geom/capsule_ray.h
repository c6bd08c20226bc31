// Where a ray's line meets a capsule, in closed form.
//
// Seen along the ray, the swept sphere at h is a disc, and the line cuts a chord through it whose half-length squared
// is a quadratic in h. The line enters the capsule where it enters the sphere whose chord starts soonest.
#pragma once

#include "geom/capsule.h"

#include <float.h>

// A capsule relative to a ray, split into what lies along the ray and what lies across it.
typedef struct {
    Vec3 across, across_change; // from the line to end a, and from end a to end b
    double depth, depth_change;
    double radius, radius_change;
} SeenCapsule;

static inline SeenCapsule capsule_seen(const Capsule *capsule, Ray ray)
{
    Vec3 start = vec3_sub(capsule->a, ray.origin), axis = vec3_sub(capsule->b, capsule->a);
    double depth = vec3_dot(start, ray.direction), depth_change = vec3_dot(axis, ray.direction);
    return (SeenCapsule){.across = vec3_step(start, ray.direction, -depth),
                         .across_change = vec3_step(axis, ray.direction, -depth_change),
                         .depth = depth,
                         .depth_change = depth_change,
                         .radius = capsule->ra,
                         .radius_change = capsule->rb - capsule->ra};
}

// Where the line enters the swept sphere at h, or infinity.
static inline double seen_sphere_entry(const SeenCapsule *seen, double h)
{
    Vec3 across = vec3_step(seen->across, seen->across_change, h);
    double radius = seen->radius + h * seen->radius_change, half_chord_sq = radius * radius - vec3_dot(across, across);
    return half_chord_sq > 0 ? seen->depth + h * seen->depth_change - sqrt(half_chord_sq) : INFINITY;
}

// Where the line enters the capsule, which may be behind the ray's origin. Infinite when it misses or only touches, so
// a radius of 0 is never entered.
static inline double seen_capsule_entry(const SeenCapsule *seen)
{
    double taper = seen->radius_change, rise = seen->depth_change;
    double a = taper * taper - vec3_dot(seen->across_change, seen->across_change), side_sq = rise * rise - a;
    if (side_sq <= 0 || (a >= 0 && rise * taper <= 0)) // One end's sphere swallows or hides the rest.
        return seen_sphere_entry(seen, (side_sq <= 0 ? taper > 0 : rise < 0) ? 1 : 0);

    // The half chord squared is a h² + 2 b h + c. This form of b² - a c keeps its digits for a long, thin capsule.
    Vec3 width = vec3_step(vec3_scale(seen->across_change, seen->radius), seen->across, -taper);
    Vec3 offset = vec3_cross(seen->across, seen->across_change);
    double discriminant = vec3_dot(width, width) - vec3_dot(offset, offset);
    if (discriminant <= 0 && a < 0)
        return INFINITY;
    double b = seen->radius * taper - vec3_dot(seen->across, seen->across_change);
    double c = seen->radius * seen->radius - vec3_dot(seen->across, seen->across);

    // The chord starts soonest where it grows as fast as the depth does. Of two equal forms, take the stable one.
    double half_chord_sq = max_of(discriminant, 0) / side_sq, growth = rise * sqrt(half_chord_sq);
    double h = b * growth > 0 ? (half_chord_sq - c) / (growth + b) : a != 0 ? (growth - b) / a : 0;
    return seen_sphere_entry(seen, clamp(h, 0, 1));
}

// Where the line leaves the capsule. Minus infinity when it misses.
static inline double seen_capsule_exit(const SeenCapsule *seen)
{
    SeenCapsule mirrored = *seen;
    mirrored.depth = -seen->depth;
    mirrored.depth_change = -seen->depth_change;
    return -seen_capsule_entry(&mirrored);
}

// How far along the ray the capsule starts: 0 from inside, and infinite when it is missed or lies behind.
static inline double seen_capsule_hit(const SeenCapsule *seen)
{
    double entry = seen_capsule_entry(seen);
    return entry >= 0 ? entry : seen_capsule_exit(seen) > 0 ? 0 : INFINITY;
}

static inline double seen_capsule_thickest(const SeenCapsule *seen)
{
    return seen->radius + max_of(seen->radius_change, 0);
}

// A quick test with no square root. False proves that the line stays `margin` or more away from the capsule.
static inline bool seen_capsule_may_be_within(const SeenCapsule *seen, double margin)
{
    double reach = seen_capsule_thickest(seen) + margin, length_sq = vec3_dot(seen->across_change, seen->across_change);
    double h = clamp(-vec3_dot(seen->across, seen->across_change) / max_of(length_sq, DBL_MIN), 0, 1);
    Vec3 nearest = vec3_step(seen->across, seen->across_change, h);
    return vec3_dot(nearest, nearest) < reach * reach;
}

// The least value of the capsule's distance along the line: its distance in the flat view along the ray.
static inline double seen_capsule_clearance(const SeenCapsule *seen)
{
    Capsule flat = {seen->across, vec3_add(seen->across, seen->across_change), seen->radius,
                    seen->radius + seen->radius_change};
    return capsule_distance((Vec3){0, 0, 0}, &flat);
}
