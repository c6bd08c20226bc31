// Finds where a ray first enters the solid, whatever groups, cuts and planes make it, by halving the ray and dropping
// each interval where bounds on the field rule out a root.
#pragma once

#include "field/trace/ray_hit.h"

// Searches between two distances. The second may be infinite.
RayHit trace_whole(const Shape *shape, Ray ray, double from, double to);
