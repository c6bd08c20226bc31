// Questions about points and segments that are answered without error for the doubles given, denormals included.
// Coordinates must be below 1e100.
#pragma once

#include "geom/vec3.h"

// Equal endpoints are a point.
bool exact_on_segment(Vec3 p, Vec3 a, Vec3 b);

// Whether a-b and c-d pass through each other, at one point that is an end of neither. If so, `fractions` gets how far
// along each that point is, from 0 to 1, to within 1e-12.
bool exact_crossing(Vec3 a, Vec3 b, Vec3 c, Vec3 d, double fractions[2]);
