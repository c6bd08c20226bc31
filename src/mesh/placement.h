// From grid units to a mesh's floats, without letting the rounding harm it.
#pragma once

#include "marching_cubes.h"
#include "triangle_mesh.h"

// Fills in the mesh's positions, which it allocates, and the report's size, volume, cell, origin and scale. The mesh is
// centred when `fit_mm` is above 0, or when floats are too coarse where the scene is, and otherwise stays in place.
bool placement_apply(const Grid *grid, const GridMesh *source, double fit_mm, Mesh *mesh, Error *error);
