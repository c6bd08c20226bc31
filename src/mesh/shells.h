// Filters a mesh's shells, which are its connected components, to leave what can be printed.
#pragma once

#include "mesh/accuracy.h"
#include "mesh/work_mesh.h"
#include "mesh/work_shape.h"

typedef struct {
    uint32_t kept, kept_cavities; // the second are counted in the first
    uint32_t filled_cavities;
    uint32_t skeleton_pieces;
    uint32_t blobs;  // of blend, with no segment inside; dropped
    uint32_t crumbs; // left by cuts, far thinner than is promised and of no volume to speak of; dropped
} ShellCounts;

// Keeps a shell if its bounding box holds a whole piece of the skeleton: the outside of each solid, and any cavity that
// may hold another solid. In a scene with cuts or planes it also keeps each solid that touches a capsule, and each
// cavity that touches a cut. False when out of memory.
bool shells_keep_solids(const WorkShape *work, const Accuracy *accuracy, PlainMesh *mesh, ShellCounts *counts);
