// Marching tetrahedra over one block of the octree.
#pragma once

#include "mesh/octree/octree.h"
#include "mesh/work_mesh.h"

// A subtree, or a single leaf.
typedef struct {
    const Branch *parent;
    int child;
    Cube cube;
} Block;

// Adds the block's triangles, which stay within its cube and do not cross. They stop at swept tubes. Where two blocks
// meet, their vertices have exactly the same positions.
void contour_block(const Octree *octree, Block block, WorkMesh *mesh);
