// The field sampled over a square of the slice plane, for shaders/light/slice.glsl to draw contours from.
#pragma once

#include "render/light.h"

enum { SLICE_QUICK_SIDE = 96, SLICE_FINE_SIDE = 512 };

// Starts zeroed. Release `values` with free().
typedef struct {
    Vec3 corner, across, along, normal; // the last three have length 1
    double width;                       // in scene units
    double spacing;                     // of the contours; the values are in these
    int side, rows_done;
    float *values;
} SliceGrid;

// Lays the grid over the rig's focus, with no rows done. False when out of memory.
bool slice_grid_start(SliceGrid *grid, const LightRig *rig, Slice slice, int side);

// Works out up to `rows` more rows.
void slice_grid_fill(SliceGrid *grid, const Shape *shape, int rows);
