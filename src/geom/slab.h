// Distance to a slab: what a sphere sweeps over a triangle, which is the convex hull of three spheres. It is the
// capsule's formula in one more dimension. shaders/slab.glsl has the same functions.
//
// Its surface is two flat triangles, the "flats", which touch all three spheres, and parts of its sides' capsules.
#pragma once

#include "geom/capsule.h"

typedef struct {
    Vec3 corners[3];
    double radii[3];

    // Set by slab_make.
    Vec3 normal;   // of the triangle, of length 1
    Vec3 slope;    // the gradient of the radius within its plane
    Vec3 duals[2]; // the gradients there of the barycentric weights of corners 1 and 2
    double cosine; // sqrt(1 - |slope|²). It is 0 when there are no flats, and the three sides are the whole shape.
} Slab;

// Any corners will do, in a line or equal.
static inline Slab slab_make(const Vec3 corners[3], const double radii[3])
{
    const double thinnest = 1e-9; // a triangle's width over its length, below which its normal is mostly rounding
    Slab slab = {{corners[0], corners[1], corners[2]}, {radii[0], radii[1], radii[2]}, .cosine = 0};
    Vec3 u = vec3_sub(corners[1], corners[0]), v = vec3_sub(corners[2], corners[0]), cross = vec3_cross(u, v);
    double twice_area = vec3_length(cross);
    if (!(twice_area > thinnest * max_of(vec3_dot(u, u), vec3_dot(v, v))))
        return slab;
    slab.normal = vec3_scale(cross, 1 / twice_area);
    slab.duals[0] = vec3_scale(vec3_cross(v, slab.normal), 1 / twice_area);
    slab.duals[1] = vec3_scale(vec3_cross(slab.normal, u), 1 / twice_area);
    slab.slope = vec3_step(vec3_scale(slab.duals[0], radii[1] - radii[0]), slab.duals[1], radii[2] - radii[0]);
    slab.cosine = sqrt(max_of(1 - vec3_dot(slab.slope, slab.slope), 0));
    return slab;
}

// Side 0, 1 or 2 runs from that corner to the next.
static inline Capsule slab_side(const Slab *slab, int side)
{
    int next = (side + 1) % 3;
    return (Capsule){slab->corners[side], slab->corners[next], slab->radii[side], slab->radii[next]};
}

// The outward normal of the flat on the side of the triangle's normal (1), or on the other (-1).
static inline Vec3 slab_flat_normal(const Slab *slab, double sign)
{
    return vec3_sub(vec3_scale(slab->normal, sign * slab->cosine), slab->slope);
}

// The barycentric weights of the nearest sphere's centre, were the triangle endless: the projection of the point at
// `offset` from corner 0, shifted toward the thick side. True when that is in the triangle. Needs flats.
static inline bool slab_weights(const Slab *slab, Vec3 offset, double weights[3])
{
    Vec3 center = vec3_step(offset, slab->slope, fabs(vec3_dot(offset, slab->normal)) / slab->cosine);
    weights[1] = vec3_dot(center, slab->duals[0]);
    weights[2] = vec3_dot(center, slab->duals[1]);
    weights[0] = 1 - weights[1] - weights[2];
    return weights[0] >= 0 && weights[1] >= 0 && weights[2] >= 0;
}

// Distance in scene units, negative inside. It is convex.
static inline double slab_distance(Vec3 p, const Slab *slab)
{
    Vec3 offset = vec3_sub(p, slab->corners[0]);
    double weights[3] = {-1, -1, -1}, least = INFINITY;
    if (slab->cosine > 0 && slab_weights(slab, offset, weights))
        return fabs(vec3_dot(offset, slab->normal)) * slab->cosine - vec3_dot(offset, slab->slope) - slab->radii[0];
    for (int i = 0; i < 3; i++) {
        Capsule side = slab_side(slab, i);
        if (weights[(i + 2) % 3] < 0) // By convexity, the nearest sphere is on a side that the centre is beyond.
            least = min_of(least, capsule_distance(p, &side));
    }
    return least;
}

typedef struct {
    double distance;   // as slab_distance
    Vec3 normal;       // its gradient: of length 1, or zero on a side's axis
    double weights[3]; // barycentric, of the nearest swept sphere
    double radius;     // of that sphere
    int side;          // that it is on, or -1 when the point is over a flat
} SlabSample;

static inline SlabSample slab_sample(Vec3 p, const Slab *slab)
{
    Vec3 offset = vec3_sub(p, slab->corners[0]);
    double weights[3] = {-1, -1, -1};
    if (slab->cosine > 0 && slab_weights(slab, offset, weights)) {
        Vec3 normal = slab_flat_normal(slab, vec3_dot(offset, slab->normal) < 0 ? -1 : 1);
        return (SlabSample){vec3_dot(offset, normal) - slab->radii[0],
                            normal,
                            {weights[0], weights[1], weights[2]},
                            weights[0] * slab->radii[0] + weights[1] * slab->radii[1] + weights[2] * slab->radii[2],
                            -1};
    }
    SlabSample nearest = {.distance = INFINITY};
    for (int i = 0; i < 3; i++) {
        if (weights[(i + 2) % 3] >= 0)
            continue;
        Capsule side = slab_side(slab, i);
        CapsuleSample sample = capsule_sample(p, &side);
        if (sample.distance >= nearest.distance)
            continue;
        nearest = (SlabSample){sample.distance, sample.normal, {0}, mix(side.ra, side.rb, sample.h), i};
        nearest.weights[i] = 1 - sample.h;
        nearest.weights[(i + 1) % 3] = sample.h;
    }
    return nearest;
}

static inline Slab slab_grown(const Slab *slab, double margin)
{
    Slab grown = *slab;
    for (int i = 0; i < 3; i++)
        grown.radii[i] += margin;
    return grown;
}

static inline double slab_thickest(const Slab *slab)
{
    return max_of(slab->radii[0], max_of(slab->radii[1], slab->radii[2]));
}

// How far it reaches along a direction of length 1, from `origin`.
static inline double slab_reach(const Slab *slab, Vec3 origin, Vec3 direction)
{
    double reach = -INFINITY;
    for (int i = 0; i < 3; i++)
        reach = max_of(reach, vec3_dot(vec3_sub(slab->corners[i], origin), direction) + slab->radii[i]);
    return reach;
}

static inline Box slab_box(const Slab *slab)
{
    Capsule side = slab_side(slab, 0);
    return box_union(capsule_box(&side), box_of_sphere(slab->corners[2], slab->radii[2]));
}

// A capsule that holds it: the longest side, moved halfway to the third corner and thickened.
static inline Capsule slab_bounding_capsule(const Slab *slab)
{
    int longest = 0;
    double lengths[3];
    for (int i = 0; i < 3; i++) {
        lengths[i] = vec3_distance(slab->corners[i], slab->corners[(i + 1) % 3]);
        longest = lengths[i] > lengths[longest] ? i : longest;
    }
    Capsule side = slab_side(slab, longest);
    Vec3 apex = slab->corners[(longest + 2) % 3];
    Vec3 height = segment_offset(apex, side.a, side.b, clamp(segment_projection(apex, side.a, side.b), 0, 1));
    double radius = 0.5 * vec3_length(height) + slab_thickest(slab);
    return (Capsule){vec3_step(side.a, height, 0.5), vec3_step(side.b, height, 0.5), radius, radius};
}
