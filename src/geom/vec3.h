// Points and directions in doubles. Scenes stay in these until an origin has been subtracted; cglm takes over there.
#pragma once

#include <math.h>
#include <stdbool.h>

#define PI 3.14159265358979323846

typedef struct {
    double x, y, z;
} Vec3;

// Unlike fmin and fmax these compile to one instruction. They make no promise about NaN.
static inline double min_of(double a, double b)
{
    return a < b ? a : b;
}

static inline double max_of(double a, double b)
{
    return a > b ? a : b;
}

static inline double clamp(double x, double low, double high)
{
    return min_of(max_of(x, low), high);
}

static inline double mix(double a, double b, double h)
{
    return a + (b - a) * h;
}

static inline Vec3 vec3_add(Vec3 a, Vec3 b)
{
    return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vec3 vec3_sub(Vec3 a, Vec3 b)
{
    return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vec3 vec3_scale(Vec3 v, double factor)
{
    return (Vec3){v.x * factor, v.y * factor, v.z * factor};
}

// Component by component.
static inline Vec3 vec3_times(Vec3 a, Vec3 b)
{
    return (Vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

// p + t * direction
static inline Vec3 vec3_step(Vec3 p, Vec3 direction, double t)
{
    return vec3_add(p, vec3_scale(direction, t));
}

static inline Vec3 vec3_mix(Vec3 a, Vec3 b, double h)
{
    return vec3_step(a, vec3_sub(b, a), h);
}

static inline double vec3_dot(Vec3 a, Vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b)
{
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Positive when a, b and c run anticlockwise, seen from the side away from the apex.
static inline double vec3_tetrahedron_volume(Vec3 apex, Vec3 a, Vec3 b, Vec3 c)
{
    return vec3_dot(vec3_sub(a, apex), vec3_cross(vec3_sub(b, a), vec3_sub(c, a))) / 6;
}

static inline double vec3_length(Vec3 v)
{
    return sqrt(vec3_dot(v, v));
}

static inline double vec3_distance(Vec3 a, Vec3 b)
{
    return vec3_length(vec3_sub(a, b));
}

// The zero vector stays zero.
static inline Vec3 vec3_normalize(Vec3 v)
{
    double length = vec3_length(v);
    return length > 0 ? vec3_scale(v, 1 / length) : v;
}

static inline Vec3 vec3_min(Vec3 a, Vec3 b)
{
    return (Vec3){min_of(a.x, b.x), min_of(a.y, b.y), min_of(a.z, b.z)};
}

static inline Vec3 vec3_max(Vec3 a, Vec3 b)
{
    return (Vec3){max_of(a.x, b.x), max_of(a.y, b.y), max_of(a.z, b.z)};
}

static inline double vec3_largest(Vec3 v)
{
    return max_of(v.x, max_of(v.y, v.z));
}

static inline bool vec3_equal(Vec3 a, Vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

// x, y or z for axis 0, 1 or 2.
static inline double vec3_component(Vec3 v, int axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

typedef struct {
    Vec3 origin;
    Vec3 direction; // of length 1
} Ray;

static inline Vec3 ray_at(Ray ray, double t)
{
    return vec3_step(ray.origin, ray.direction, t);
}
