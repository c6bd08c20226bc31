// From the grid's many small triangles to few that are nearer to the surface, with sharp edges kept sharp.
#pragma once

#include "mesh/grid/marching_cubes.h"

typedef struct {
    double error;                  // in cells
    double solid_share, cut_share; // and at most these shares of the radius there
    double float_step;             // in cells: the widest gap between the floats that it will be rounded to
    Progress progress;
} RemeshOptions;

// The mesh stays closed and manifold, and no triangles come to cross. `measured` gets its greatest distance from the
// surface, in cells. Release the mesh either way.
bool remesh(const Shape *shape, GridMesh *mesh, RemeshOptions options, double *measured, Error *error);
