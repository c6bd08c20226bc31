// Finds the tiles that cross, or come too near to be rounded.
#pragma once

#include "mesh/brep/model.h"

// Whether a tile crosses no other.
bool tile_is_clear(const Model *model, const Tile *tile);

// Two tiles that are not `gap` apart, or that would make one edge belong to four.
typedef struct {
    Tile *tiles[2];
} Crossing;

typedef struct {
    Crossing *items;
    size_t count, capacity;
} Crossings;

// Finds the crossings of the unchecked faces, which then count as checked. They come in the same order on any number of
// threads. False if the model has failed.
bool crossings_find(Model *model, double gap, double progress_start, double progress_end, Crossings *crossings);
