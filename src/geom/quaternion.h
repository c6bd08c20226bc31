// Rotations as unit quaternions, which compose and interpolate well. They are right-handed, and in glTF's order.
#pragma once

#include "geom/rotation.h"

typedef struct {
    Vec3 v;
    double w;
} Quat;

#define QUAT_IDENTITY ((Quat){{0, 0, 0}, 1})

// The axis is of length 1.
static inline Quat quat_by_radians(Vec3 axis, double angle)
{
    return (Quat){vec3_scale(axis, sin(angle / 2)), cos(angle / 2)};
}

// Half turns and whole turns are exact.
static inline Quat quat_by_degrees(Vec3 axis, double degrees)
{
    Rotation half = rotation_by_degrees(axis, remainder(degrees, 360) / 2);
    return (Quat){vec3_scale(axis, half.sine), half.cosine};
}

// The shortest rotation from one direction to another, and none if either is zero.
static inline Quat quat_between(Vec3 from, Vec3 to)
{
    Rotation rotation = rotation_between(from, to, (Vec3){1, 0, 0});
    return quat_by_radians(rotation.axis, vec3_angle(from, to));
}

static inline Quat quat_inverse(Quat q)
{
    return (Quat){vec3_scale(q.v, -1), q.w};
}

// The rotation that applies `first` and then `second`.
static inline Quat quat_after(Quat second, Quat first)
{
    return (Quat){vec3_step(vec3_step(vec3_cross(second.v, first.v), first.v, second.w), second.v, first.w),
                  second.w * first.w - vec3_dot(second.v, first.v)};
}

// How far a rotation moves v. It is exactly zero for the identity.
static inline Vec3 quat_shift(Quat q, Vec3 v)
{
    Vec3 twice = vec3_scale(vec3_cross(q.v, v), 2);
    return vec3_step(vec3_cross(q.v, twice), twice, q.w);
}

static inline Vec3 quat_apply(Quat q, Vec3 v)
{
    return vec3_add(v, quat_shift(q, v));
}

// In radians, from 0 to pi.
static inline double quat_angle(Quat q)
{
    return 2 * atan2(vec3_length(q.v), fabs(q.w));
}

// The same rotation seen in a mirror at X = 0.
static inline Quat quat_mirrored(Quat q)
{
    return (Quat){{q.v.x, 0 - q.v.y, 0 - q.v.z}, q.w};
}

// The rest treat quaternions as vectors of four numbers.

static inline double quat_dot(Quat a, Quat b)
{
    return vec3_dot(a.v, b.v) + a.w * b.w;
}

static inline Quat quat_scale(Quat q, double factor)
{
    return (Quat){vec3_scale(q.v, factor), q.w * factor};
}

// q + t * direction
static inline Quat quat_step(Quat q, Quat direction, double t)
{
    return (Quat){vec3_step(q.v, direction.v, t), q.w + direction.w * t};
}

// Zero gives the identity.
static inline Quat quat_normalize(Quat q)
{
    double length = sqrt(quat_dot(q, q));
    return length > 0 ? quat_scale(q, 1 / length) : QUAT_IDENTITY;
}

// The rotation that takes the direction `from` to `to`, and then twists about that to bring `from_side` as near to
// `to_side` as it can.
static inline Quat quat_between_pairs(Vec3 from, Vec3 from_side, Vec3 to, Vec3 to_side)
{
    Quat swing = quat_between(from, to);
    Vec3 axis = vec3_normalize(to), a = vec3_across(quat_apply(swing, from_side), axis), b = vec3_across(to_side, axis);
    if (!(vec3_length(a) > 1e-9 * vec3_length(from_side) && vec3_length(b) > 1e-9 * vec3_length(to_side)))
        return swing;
    return quat_normalize(
        quat_after(quat_by_radians(axis, atan2(vec3_dot(axis, vec3_cross(a, b)), vec3_dot(a, b))), swing));
}
