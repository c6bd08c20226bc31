// Rays against the field on the CPU, for the reference renderer and for picking. Safe from many threads at once.
#pragma once

#include "field/trace/ray_hit.h"

// The first point of the surface, blend and cuts included, within `max_distance` (which may be infinite).
RayHit trace_ray(const Shape *shape, Ray ray, double max_distance, Hairline hairline);
