// Joins the contour to the swept tubes (see octree/tubes.h).
#pragma once

#include "mesh/octree/tubes.h"
#include "mesh/work_mesh.h"

// Takes away what lies within the tubes, where each vertex's `tube_end` names its tube. That leaves a loop of edges in
// the plane at each end, and vertices that no triangle uses.
void tube_ends_cut(const Tubes *tubes, WorkMesh *mesh);

// Joins each such loop to a new ring. A loop that runs on into another block is left for a later call.
void tube_ends_add_rings(const Tubes *tubes, WorkMesh *mesh);

// Adds the triangles between the rings to `plain`, which has the vertices of `mesh`. Sets `broken` to the index of a
// tube that lacks a ring, or to NO_INDEX. False when out of memory.
bool tube_ends_join(const Tubes *tubes, const WorkMesh *mesh, PlainMesh *plain, uint32_t *broken);
