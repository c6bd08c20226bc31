// Choosing the cell, and refusing one that is too small.
#pragma once

#include "mesh/grid/estimate.h"
#include "mesh/triangle_mesh.h"

typedef struct {
    Grid *grid; // the caller's to destroy; NULL on failure
    double expected_triangles;
} Plan;

typedef struct {
    const MeshInput *input;
    GridUse use;
    double triangle_budget;
    double error; // that the remeshed triangles are to have, in scene units
    Progress progress;
} PlanRequest;

// A grid that suits the radii, as far as the budget allows.
Plan plan_choose(PlanRequest request, Error *error);

// The finest grid from `cell` up that is expected to stay within the budget.
Plan plan_within_budget(PlanRequest request, double cell, Error *error);

// The grid with this cell, or an error that names a cell that would do.
Plan plan_with_cell(PlanRequest request, double cell, Error *error);
