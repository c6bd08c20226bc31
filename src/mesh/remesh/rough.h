// The first, quick simplification, which takes away most of the grid's triangles.
#pragma once

#include "mesh/remesh/patch.h"

// No vertex moves, so the field is sampled only once at each.
void rough_simplify(Patch *patch);
