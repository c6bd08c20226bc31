// The box around the solid itself, which cuts and planes can make much smaller than its parts, and blends larger.
#pragma once

#include "field/shape/shape.h"

// Shrinks a box that holds the solid until its sides are within a few percent of it, or to nothing if there is no
// solid. False when out of memory.
bool solid_box_tighten(const Shape *shape, Box *box);
