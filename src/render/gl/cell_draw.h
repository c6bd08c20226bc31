// Walks the cells from front to back, a batch at a time, down to those that are small enough on screen, and lists them
// for shaders/march/cell.vert.
#pragma once

#include "batch.h"
#include "cells.h"
#include "software.h"

enum { CELL_WORDS = 6 * ROW_WORDS, CELL_MAX_DEPTH = 100 };

typedef struct {
    Cells *cells;
    const ShaderView *view;
    const Software *software; // NULL on the hardware path
    int depth;
    struct {
        Cell *cell;
        Cube cube;
        int turn; // how many of its octants are done
    } stack[CELL_MAX_DEPTH];
} CellWalk;

// The cells must be up to date.
void cell_walk_start(CellWalk *walk, Cells *cells, const ShaderView *view, const Software *software);

// Adds cells until the batch costs `budget`, or the host has worked for a few milliseconds.
void cell_walk_continue(CellWalk *walk, Batch *batch, double budget);

// From 0 to 1, which it reaches when the walk is over.
double cell_walk_progress(const CellWalk *walk);
