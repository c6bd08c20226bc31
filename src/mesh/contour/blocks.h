// Contours the whole octree, a block at a time on all cores, and welds the blocks together.
#pragma once

#include "mesh/octree/octree_build.h"
#include "mesh/work_mesh.h"

// The mesh is closed but for the rings that end the swept tubes. It is too large with over `most_triangles`. Release
// it whatever the outcome.
OctreeOutcome blocks_contour(const Octree *octree, uint32_t most_triangles, Progress progress, WorkMesh *mesh);
