// Brings a finished mesh down to a budget of triangles. It stays closed, no triangles come to cross, and it keeps its
// shells and holes. Each vertex that is left keeps its normals, colours and weights, and moves only to keep the volume.
#pragma once

#include "mesh/asset/shading.h"
#include "mesh/skin/weights.h"

typedef struct {
    Mesh *mesh;             // Any colours are by vertex. Only its own triangles change, not those copied from a file.
    MeshedShape *meshed;    // of that mesh
    Shading *shading;       // may be zeroed
    VertexWeights *weights; // may be NULL
    uint32_t most_triangles;
} Reduction;

// Updates the counts, volume, size and error. Fails if the budget cannot be met, when cancelled or out of memory.
bool reduce_mesh(Reduction reduction, Progress progress, Error *error);
