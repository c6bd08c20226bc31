// The convex solid that several planes leave of a box.
#pragma once

#include "field/shape/shape.h"

// The box around it, or an empty one. Clipping by one oblique plane at a time would give a far larger box. The planes'
// normals have length 1, and there are at most SCENE_MAX_PLANES.
Box polytope_bounds(Box box, const ScenePlane *planes, uint32_t count);
