// Distance to a segment, and to the capsule around it. shaders/capsule.glsl has the same functions.
#pragma once

#include "geom/box.h"

// Where p falls along the line through a and b: 0 at a, 1 at b, and not clamped. Equal endpoints give 0.
static inline double segment_projection(Vec3 p, Vec3 a, Vec3 b)
{
    Vec3 axis = vec3_sub(b, a);
    double length_sq = vec3_dot(axis, axis);
    return length_sq > 0 ? vec3_dot(vec3_sub(p, a), axis) / length_sq : 0;
}

// The vector to p from the point at h along the segment.
static inline Vec3 segment_offset(Vec3 p, Vec3 a, Vec3 b, double h)
{
    return vec3_step(vec3_sub(p, a), vec3_sub(b, a), -h);
}

// Distance from p to the nearest point of the segment. Equal endpoints give the distance to that point.
static inline double distanceToSegment(Vec3 p, Vec3 a, Vec3 b)
{
    double h = clamp(segment_projection(p, a, b), 0, 1);
    return vec3_length(segment_offset(p, a, b, h));
}

// What a sphere sweeps as it moves from a to b while its radius goes from ra to rb.
typedef struct {
    Vec3 a, b;
    double ra, rb;
} Capsule;

// Which of the swept spheres has its surface nearest to p: 0 at a, 1 at b.
static inline double capsule_parameter(Vec3 p, const Capsule *capsule)
{
    Vec3 axis = vec3_sub(capsule->b, capsule->a);
    double length_sq = vec3_dot(axis, axis), taper = capsule->rb - capsule->ra;
    double side_sq = length_sq - taper * taper;
    if (side_sq <= 0)
        return taper > 0 ? 1 : 0; // One end's sphere swallows the other.
    double h = segment_projection(p, capsule->a, capsule->b);
    double from_line = vec3_length(segment_offset(p, capsule->a, capsule->b, h));
    return clamp(h + from_line * taper / (sqrt(side_sq) * sqrt(length_sq)), 0, 1);
}

// Distance in scene units, negative inside. Equal endpoints give a sphere.
static inline double capsule_distance(Vec3 p, const Capsule *capsule)
{
    if (capsule->ra == capsule->rb)
        return distanceToSegment(p, capsule->a, capsule->b) - capsule->ra;
    double h = capsule_parameter(p, capsule);
    return vec3_length(segment_offset(p, capsule->a, capsule->b, h)) - mix(capsule->ra, capsule->rb, h);
}

typedef struct {
    double distance; // as capsule_distance
    double h;        // as capsule_parameter
    Vec3 normal;     // the distance's gradient: of length 1, or zero on the axis
} CapsuleSample;

static inline CapsuleSample capsule_sample(Vec3 p, const Capsule *capsule)
{
    double h = capsule_parameter(p, capsule);
    Vec3 offset = segment_offset(p, capsule->a, capsule->b, h);
    return (CapsuleSample){vec3_length(offset) - mix(capsule->ra, capsule->rb, h), h, vec3_normalize(offset)};
}

// The same for the sphere at end 0 or 1 alone.
static inline CapsuleSample capsule_end_sample(Vec3 p, const Capsule *capsule, int end)
{
    Vec3 offset = vec3_sub(p, end ? capsule->b : capsule->a);
    return (CapsuleSample){vec3_length(offset) - (end ? capsule->rb : capsule->ra), end, vec3_normalize(offset)};
}

static inline Capsule capsule_grown(const Capsule *capsule, double margin)
{
    return (Capsule){capsule->a, capsule->b, capsule->ra + margin, capsule->rb + margin};
}

// What is swept between two values of h.
static inline Capsule capsule_fragment(const Capsule *capsule, double from, double to)
{
    return (Capsule){vec3_mix(capsule->a, capsule->b, from), vec3_mix(capsule->a, capsule->b, to),
                     mix(capsule->ra, capsule->rb, from), mix(capsule->ra, capsule->rb, to)};
}

static inline Box capsule_box(const Capsule *capsule)
{
    return box_union(box_of_sphere(capsule->a, capsule->ra), box_of_sphere(capsule->b, capsule->rb));
}
