// Where a ray's line meets a slab, in closed form. A slab is convex, so a line that enters a flat enters it there, and
// any other enters it where it first enters a side.
#pragma once

#include "geom/capsule_ray.h"
#include "geom/slab.h"

// Where the line enters the slab grown by a margin, which may be behind the ray's origin. Infinite when it misses, and
// a slab with no thickness is never entered.
static inline double slab_entry(const Slab *slab, Ray ray, double margin)
{
    if (slab_thickest(slab) + margin <= 0)
        return INFINITY;
    Vec3 start = vec3_sub(ray.origin, slab->corners[0]);
    for (int sign = -1; slab->cosine > 0 && sign <= 1; sign += 2) {
        Vec3 normal = slab_flat_normal(slab, sign);
        double approach = -vec3_dot(normal, ray.direction), height = vec3_dot(normal, start) - slab->radii[0] - margin;
        if (approach <= 0)
            continue;
        // The sphere's centre is found along this flat's normal, whichever side of the plane rounding puts the point.
        Vec3 offset = vec3_step(start, ray.direction, height / approach);
        Vec3 center = vec3_step(offset, slab->slope, sign * vec3_dot(offset, slab->normal) / slab->cosine);
        double u = vec3_dot(center, slab->duals[0]), v = vec3_dot(center, slab->duals[1]);
        if (u >= 0 && v >= 0 && u + v <= 1)
            return height / approach;
    }
    double entry = INFINITY;
    for (int i = 0; i < 3; i++) {
        Capsule side = slab_side(slab, i);
        SeenCapsule seen = capsule_seen(&side, ray);
        if (!seen_capsule_may_be_within(&seen, margin))
            continue;
        seen.radius += margin;
        entry = min_of(entry, seen_capsule_entry(&seen));
    }
    return entry;
}

// Where the line leaves it. Minus infinity when it misses.
static inline double slab_exit(const Slab *slab, Ray ray, double margin)
{
    return -slab_entry(slab, (Ray){ray.origin, vec3_scale(ray.direction, -1)}, margin);
}

// How far along the ray it starts: 0 from inside, and infinite when it is missed or lies behind.
static inline double slab_hit(const Slab *slab, Ray ray, double margin)
{
    double entry = slab_entry(slab, ray, margin);
    return entry >= 0 ? entry : slab_exit(slab, ray, margin) > 0 ? 0 : INFINITY;
}

// The least value of the slab's distance along the line, or 0 if that is negative.
static inline double slab_clearance(const Slab *slab, Ray ray)
{
    double least = INFINITY;
    int turns = 0; // Seen along the line, the sides all turn one way about it if it passes through the triangle.
    for (int i = 0; i < 3; i++) {
        Capsule side = slab_side(slab, i);
        SeenCapsule seen = capsule_seen(&side, ray);
        double turn = vec3_dot(vec3_cross(seen.across, seen.across_change), ray.direction);
        turns += (turn > 0) - (turn < 0);
        least = min_of(least, seen_capsule_clearance(&seen));
    }
    return turns == 3 || turns == -3 ? 0 : max_of(least, 0);
}
