// Finding walls and branches that are too thin to print.
#pragma once

#include "mesh/grid/marching_cubes.h"

// The fraction of the mesh's area that is on walls thinner than `thickness` cells, estimated from evenly spread
// samples.
double walls_thin_share(const Shape *shape, const GridMesh *mesh, double thickness);
