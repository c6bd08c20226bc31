// What the planes leave of a box, and of the solid.
#pragma once

#include "field/shape/shape.h"

// The box around what a plane leaves of a box. It is empty if that is nothing.
Box box_clipped(Box box, ScenePlane plane);

// The box around what the planes leave of the capsules that add, for the user to read. It is exact for one plane, and
// so can be much smaller than shape_bounds, but the blend can reach past it by more than Shape.swell.
Box clipped_bounds(const Shape *shape);
