// Sorting out a mesh's closed pieces, to leave what can be printed.
#pragma once

#include "mesh/grid/marching_cubes.h"

typedef struct {
    uint32_t kept, hollows; // the latter are among the former
    uint32_t cavities;      // sealed hollows that were filled
    uint32_t islands;       // blobs of blend, adrift from any segment, that were dropped
    uint32_t crumbs;        // specks that cuts left, too thin for the grid, that were dropped
} ShellCounts;

// Keeps only the shells whose bounds hold a whole connected piece of the skeleton. Those are the outside of each solid,
// and any hollow that may have another solid loose in it. Where cuts or planes have been at the skeleton, it also keeps
// each solid that has some of a capsule, and each hollow that a cut has a share in. False when out of memory.
bool shells_keep_solids(const Grid *grid, GridMesh *mesh, ShellCounts *counts);
