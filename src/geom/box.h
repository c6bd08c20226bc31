// Axis-aligned boxes, faces included.
#pragma once

#include "geom/vec3.h"

typedef struct {
    Vec3 low, high;
} Box;

// Holds nothing, overlaps nothing finite, and leaves a union unchanged.
static inline Box box_empty(void)
{
    return (Box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline bool box_is_empty(Box box)
{
    return box.low.x > box.high.x;
}

static inline Box box_grow(Box box, double margin)
{
    Vec3 corner = {margin, margin, margin};
    return (Box){vec3_sub(box.low, corner), vec3_add(box.high, corner)};
}

static inline Box box_of_sphere(Vec3 center, double radius)
{
    return box_grow((Box){center, center}, radius);
}

static inline Box box_union(Box a, Box b)
{
    return (Box){vec3_min(a.low, b.low), vec3_max(a.high, b.high)};
}

static inline bool box_overlaps(Box a, Box b)
{
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y &&
           a.low.z <= b.high.z && b.low.z <= a.high.z;
}

static inline bool box_contains(Box outer, Box inner)
{
    return vec3_largest(vec3_sub(outer.low, inner.low)) <= 0 && vec3_largest(vec3_sub(inner.high, outer.high)) <= 0;
}

// The origin, for an empty box.
static inline Vec3 box_center(Box box)
{
    return box_is_empty(box) ? (Vec3){0, 0, 0} : vec3_mix(box.low, box.high, 0.5);
}

// Bits 0, 1 and 2 of `corner` choose the high side in x, y and z.
static inline Vec3 box_corner(Box box, int corner)
{
    return (Vec3){corner & 1 ? box.high.x : box.low.x, corner & 2 ? box.high.y : box.low.y,
                  corner & 4 ? box.high.z : box.low.z};
}

// Zero, for an empty box.
static inline Vec3 box_size(Box box)
{
    return box_is_empty(box) ? (Vec3){0, 0, 0} : vec3_sub(box.high, box.low);
}

static inline double box_diagonal(Box box)
{
    return vec3_length(box_size(box));
}

// 0 inside the box, and infinite for an empty one.
static inline double box_distance(Box box, Vec3 p)
{
    return vec3_length(vec3_max(vec3_max(vec3_sub(box.low, p), vec3_sub(p, box.high)), (Vec3){0, 0, 0}));
}
