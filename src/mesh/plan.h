// Choosing the cell, and refusing one that is too small.
#pragma once

#include "estimate.h"
#include "triangle_mesh.h"

typedef struct {
    Grid *grid; // the caller's to destroy; NULL on failure
    double expected_triangles;
} Plan;

// The cell that shows the radii well, in scene units, whatever that costs.
double plan_ideal_cell(const Subject *subject);

// The finest grid from `cell` up that is expected to stay within the budget.
Plan plan_within_budget(const Subject *subject, double cell, double triangle_budget, Progress progress, Error *error);

// The grid with this cell, or an error that names a cell that would do.
Plan plan_with_cell(const Subject *subject, double cell, Progress progress, Error *error);
