// Walks the cells from front to back, down to those that are small enough on screen, and sorts them into squares of the
// picture for shaders/march/cell.vert.
#pragma once

#include "render/gl/software/software.h"
#include "render/scene/batch.h"
#include "render/scene/cells.h"

enum { CELL_MAX_DEPTH = 100 };

// Starts zeroed, and keeps its memory from pass to pass.
typedef struct {
    Cells *cells;
    const ShaderView *view;
    const SoftwareCuller *culler; // NULL on the hardware path
    int square_px;
    int depth;
    struct {
        Cell *cell;
        Cube cube;
        int turn; // how many of its octants are done
    } stack[CELL_MAX_DEPTH];

    // What has been found since the last batch.
    struct SeenCell *seen;
    size_t seen_count, seen_capacity, entry_count;
    U32List rows, starts, order;
    U32List slab_squares; // those with a slab in some cell, which are the last of the batch
} CellWalk;

// The cells must be up to date.
void cell_walk_start(CellWalk *walk, Cells *cells, const ShaderView *view, const SoftwareCuller *culler);
void cell_walk_release(CellWalk *walk);

// Works for a few milliseconds. The batch must be empty, and is filled only when the walk is over or has found very
// many cells: a march can stop at its first hit only within one batch, so fewer batches are faster.
void cell_walk_continue(CellWalk *walk, Batch *batch);

// From 0 to 1, which it reaches when the walk is over.
double cell_walk_progress(const CellWalk *walk);
