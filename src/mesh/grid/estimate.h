// Predicts the cost of meshing a grid, in a small fraction of that time.
#pragma once

#include "mesh/grid/grid.h"

typedef struct {
    double triangles;
    double work; // roughly the number of distance evaluations
} Cost;

// Usually within 10%, and exact for a small mesh. `progress` is only used to cancel.
bool estimate_cost(const Grid *grid, Progress progress, Cost *cost, Error *error);
