// A set of a picture's tiles: those that are out of date, for instance.
#pragma once

#include "render/view.h"

enum { MASK_TILE_PX = 8 };

// Starts zeroed. Release `marks` with free().
typedef struct {
    uint8_t *marks; // row by row from the bottom
    size_t capacity;
    int width, height; // of the picture, in pixels
    int columns, rows, marked;
} TileMask;

// Fits a mask to a picture, with no tile marked. False when out of memory.
bool tile_mask_reset(TileMask *mask, int width, int height);

// Marks or unmarks the tiles that a rectangle of pixels touches.
void tile_mask_set(TileMask *mask, Tile pixels, bool marked);

static inline void tile_mask_set_all(TileMask *mask, bool marked)
{
    tile_mask_set(mask, (Tile){0, 0, mask->width, mask->height}, marked);
}

// Marks the tiles that a capsule, or anything within `margin_px` of its outline, may cover in a camera's picture.
void tile_mask_add_capsule(TileMask *mask, const Camera *camera, Capsule capsule, double margin_px);

// The same for the convex hull of some points.
void tile_mask_add_hull(TileMask *mask, const Camera *camera, const Vec3 *points, int count, double margin_px);

// Both masks must be of one size. The second also marks the tiles up to `tiles` rows and columns from the other's.
void tile_mask_add_mask(TileMask *mask, const TileMask *other);
void tile_mask_add_grown(TileMask *mask, const TileMask *other, int tiles);

// Unmarks the tiles that another mask of the same size lacks.
void tile_mask_keep_within(TileMask *mask, const TileMask *other);

// How many rows or columns a tile is from the nearest that is not marked, up to `most`. The picture's sides do not
// count.
int tile_mask_depth_at(const TileMask *mask, int column, int row, int most);

static inline double tile_mask_share(const TileMask *mask)
{
    return (double)mask->marked / (mask->columns * mask->rows);
}

static inline double tile_mask_pixels(const TileMask *mask)
{
    return min_of((double)mask->marked * MASK_TILE_PX * MASK_TILE_PX, (double)mask->width * mask->height);
}

// The rectangle around all the marked tiles. Its width is 0 when there are none.
Tile tile_mask_bounds(const TileMask *mask);

// A rectangle of marked tiles, from the first. Its width is 0 when there are none. It has no more than `most_pixels`,
// unless it is one row of tiles. Unmark it to get the next.
Tile tile_mask_first_block(const TileMask *mask, double most_pixels);

// The same, of any size, among the tiles of a rectangle that tile_mask_first_cluster gave.
Tile tile_mask_first_block_in(const TileMask *mask, Tile cluster);

// The rectangle around the first marked tile and all those that a chain of near neighbours joins to it.
Tile tile_mask_first_cluster(const TileMask *mask);
