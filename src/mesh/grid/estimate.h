// What a grid would cost to mesh, found in a small part of that time.
#pragma once

#include "mesh/grid/grid.h"

typedef struct {
    double triangles;
    double work; // distances to a part, roughly
} Cost;

// Usually within a tenth, and exact for a small mesh. `progress` is only asked whether to go on.
bool estimate_cost(const Grid *grid, Progress progress, Cost *cost, Error *error);
