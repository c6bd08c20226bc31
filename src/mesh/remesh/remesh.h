// From the contour's uneven triangles to few that are within the tolerance, with sharp edges kept sharp. The mesh stays
// a manifold, and no triangles come to cross. Running out of memory sets its `failed`.
#pragma once

#include "base/report.h"
#include "mesh/octree/octree.h"
#include "mesh/work_mesh.h"

// Gives a first shape to the contour of one block, apart from its border.
void remesh_block(const Octree *octree, Cube cube, WorkMesh *mesh);

// Finishes the whole mesh, and measures every triangle. False when cancelled or out of memory.
bool remesh(const Octree *octree, WorkMesh *mesh, Progress progress, Error *error);
