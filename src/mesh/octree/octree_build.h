// Divides space, on all cores, until cell_rule.h is content with every cell.
#pragma once

#include "mesh/octree/octree.h"

typedef enum { OCTREE_BUILT, OCTREE_TOO_LARGE, OCTREE_CANCELLED, OCTREE_OUT_OF_MEMORY } OctreeOutcome;

// Set the shape, tubes and accuracy first, and release it whatever the outcome. The surface must be within `reach` of
// the origin along each axis. `finest` gets a point where the cells, or the walls and gaps in them, are smallest.
OctreeOutcome octree_build(Octree *octree, double reach, Progress progress, Vec3 *finest);
void octree_release(Octree *octree);
