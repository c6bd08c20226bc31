// A cube of the grid with the parts that matter in it. Halving regions, and dropping those that the surface cannot
// enter, makes the cost follow the surface and not the bounding box.
#pragma once

#include "grid.h"

enum { BLOCK_SIDE = 4 }; // of the smallest regions, in cells

typedef struct {
    int32_t low[3], side; // grid points from low to low + side, both included
    uint32_t *parts;      // in rising order, so that every region adds up the same blend; release with free()
    uint32_t count;       // 0 when the surface is sure not to enter, and then there is nothing to release
} Region;

// The region that holds the whole surface, and one eighth (0 to 7) of a region. Both are false when out of memory.
bool region_whole(const Grid *grid, Region *whole);
bool region_octant(const Grid *grid, const Region *parent, int octant, Region *child);

// The box outside which a part has no effect.
static inline Box region_reach_of(const Shape *shape, const Part *part)
{
    return box_grow(capsule_box(&part->capsule), shape->blend);
}
