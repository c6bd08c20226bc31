// Large triangles whose corners lie on a round surface lie inside it, and lose volume. Moved out, they straddle it.
#pragma once

#include "mesh/asset/shading.h"
#include "mesh/retopo/corners.h"

// By triangle, whether it lies in the surface, as on a plane. The caller frees it. NULL when out of memory.
bool *straddle_find_flats(MeshedShape meshed);

// Where a vertex should go for its triangles to be as far outside the surface as inside. Flats stay flat.
Vec3 straddle_place(MeshedShape meshed, const CornerLists *lists, const bool *flats, uint32_t vertex);
