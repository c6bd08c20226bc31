// The reference depth pass, on all the processor's threads.
#pragma once

#include "render/camera.h"

// Fills `distances`, one for each of the camera's pixels and top row first, with the distance along the ray through
// the pixel's centre, or 0 where it hits nothing.
// False when out of memory.
bool cpu_depth_draw(const Shape *shape, const Camera *camera, float *distances);
