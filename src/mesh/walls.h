// Finding walls and branches that are too thin to print.
#pragma once

#include "mesh/work_mesh.h"

// The fraction of the mesh's area that is on walls thinner than `thickness`, estimated from evenly spread
// samples.
double walls_thin_share(const Shape *shape, const PlainMesh *mesh, double thickness);
