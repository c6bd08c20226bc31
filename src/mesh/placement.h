// Converts a mesh from grid units to its final floats, without letting rounding merge vertices or flatten triangles.
#pragma once

#include "mesh/grid/marching_cubes.h"
#include "mesh/triangle_mesh.h"

typedef struct {
    double fit_mm;     // the longest side, or 0 for no fit
    double scale;      // with no fit: the mesh's units to one of the scene's
    bool centered;     // true after a fit, or when floats are too coarse at the position of the scene
    bool upright;      // the scene's up axis becomes +Z, and the lowest point has z = 0
    double float_step; // in cells: the widest gap between floats that the mesh will meet
    double diagonal;   // of the mesh, in cells
} Placement;

Placement placement_choose(const Grid *grid, const GridMesh *source, double fit_mm, bool upright);

// Fills in the mesh's positions, which it allocates, and the report's size, volume, cell, origin, scale and turn.
bool placement_apply(const Grid *grid, const GridMesh *source, Placement placement, Mesh *mesh, Error *error);
