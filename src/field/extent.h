// Small regions of space, and bounds on a function within one.
#pragma once

#include "geom/vec3.h"

// A box or a line segment, from center - half to center + half.
typedef struct {
    Vec3 center, half;
    bool is_line;
} Extent;

// The most that a linear function with this gradient differs from its value at the centre.
static inline double extent_tilt(const Extent *extent, Vec3 gradient)
{
    Vec3 v = vec3_times(gradient, extent->half);
    return extent->is_line ? fabs(v.x + v.y + v.z) : fabs(v.x) + fabs(v.y) + fabs(v.z);
}

// Throughout an extent, a function lies between gradient·(p - centre) + low and the same + high.
typedef struct {
    Vec3 gradient;
    double low, high;
    double least, most; // and between these
} LinearBounds;

// Tightens `least` and `most` to the range of the two linear bounds.
static inline LinearBounds bounds_tightened(LinearBounds bounds, const Extent *extent)
{
    double tilt = extent_tilt(extent, bounds.gradient);
    bounds.least = max_of(bounds.least, bounds.low - tilt);
    bounds.most = min_of(bounds.most, bounds.high + tilt);
    return bounds;
}
