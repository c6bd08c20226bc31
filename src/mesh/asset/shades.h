// Divides triangles into a few sets of like colour, so that one base colour can stand for each. Vertex colours can only
// darken a base colour, so that is the set's greatest red, green and blue.
#pragma once

#include "mesh/asset/shading.h"

enum { FINISH_COUNT = FINISH_METAL + 1, MOST_SHADES = 16 };

// `shades` is by triangle. Each starts as its finish, or as MOST_SHADES or more to be left out, and no two finishes
// come to share a shade. False when out of memory.
bool shades_divide(const Mesh *mesh, const Shading *shading, uint32_t *shades);
