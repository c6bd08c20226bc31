// Finding walls and branches that are too thin to print.
#pragma once

#include "mesh/grid/marching_cubes.h"

// The share of the mesh's area, from 0 to 1, that has the far side of a wall less than `thickness` cells behind it.
// It goes by a sample, spread evenly over the area.
double walls_thin_share(const Shape *shape, const GridMesh *mesh, double thickness);
