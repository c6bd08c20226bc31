// The first, quick simplification, which takes away most of the grid's triangles.
#pragma once

#include "mesh/remesh/patch.h"

// No vertex moves, so each is read from the field only once.
void rough_simplify(Patch *patch);
