// Rotations about an axis through the origin, by Rodrigues' formula. They are right-handed.
#pragma once

#include "geom/vec3.h"

typedef struct {
    Vec3 axis; // of length 1
    double cosine, sine;
} Rotation;

static inline Rotation rotation_by_radians(Vec3 axis, double angle)
{
    return (Rotation){axis, cos(angle), sin(angle)};
}

// Quarter turns are exact.
static inline Rotation rotation_by_degrees(Vec3 axis, double degrees)
{
    degrees = remainder(degrees, 360);
    Rotation rotation = rotation_by_radians(axis, degrees * PI / 180);
    return remainder(degrees, 90) == 0 ? (Rotation){axis, round(rotation.cosine), round(rotation.sine)} : rotation;
}

// The part of v that is perpendicular to a unit axis.
static inline Vec3 vec3_across(Vec3 v, Vec3 axis)
{
    return vec3_step(v, axis, -vec3_dot(v, axis));
}

// The unit vector that is perpendicular to the unit vector v, and nearest to `hint`.
static inline Vec3 vec3_square_to(Vec3 v, Vec3 hint)
{
    Vec3 across = vec3_across(vec3_normalize(hint), v);
    if (vec3_length(across) < 1e-6)
        across = vec3_across(fabs(v.x) < 0.9 ? (Vec3){1, 0, 0} : (Vec3){0, 1, 0}, v);
    return vec3_normalize(across);
}

// From 0 to pi, and 0 when either is zero.
static inline double vec3_angle(Vec3 a, Vec3 b)
{
    return atan2(vec3_length(vec3_cross(a, b)), vec3_dot(a, b) + 0);
}

// The shortest rotation from one direction to another. For opposite ones, it is about the axis nearest to `hint`.
static inline Rotation rotation_between(Vec3 from, Vec3 to, Vec3 hint)
{
    Vec3 start = vec3_normalize(from), axis = vec3_cross(start, vec3_normalize(to));
    return rotation_by_radians(vec3_square_to(start, vec3_length(axis) > 1e-12 ? axis : hint), vec3_angle(from, to));
}

// How far a rotation moves v. Adding that to a point leaves its coordinate along the axis exactly as it was.
static inline Vec3 rotation_shift(Rotation rotation, Vec3 v)
{
    return vec3_step(vec3_scale(vec3_across(v, rotation.axis), rotation.cosine - 1), vec3_cross(rotation.axis, v),
                     rotation.sine);
}

static inline Vec3 rotation_apply(Rotation rotation, Vec3 v)
{
    return vec3_add(v, rotation_shift(rotation, v));
}
