// An octree cell of the grid, with the parts that affect the field in it. Regions that the surface cannot enter are
// dropped, so the cost is proportional to the surface and not to the bounding box.
#pragma once

#include "field/local_field.h"
#include "mesh/grid/grid.h"

enum { BLOCK_SIDE = LATTICE_SIDE - 1 }; // of the smallest regions, in cells

typedef struct {
    int32_t low[3], side; // grid points from low to low + side, both included
    LocalField field;     // release its parts with free(); it has none if the surface cannot enter
} Region;

// The region that holds the whole surface, and one eighth (0 to 7) of a region. Both are false when out of memory.
bool region_whole(const Grid *grid, Region *whole);
bool region_octant(const Region *parent, int octant, Region *child);
