// The triangles around each vertex of a mesh. Corner 3 t + i is vertex i of triangle t, and its edge runs to the next.
#pragma once

#include "mesh/triangle_mesh.h"

// Starts zeroed. Vertex v has the corners from starts[v] to starts[v + 1].
typedef struct {
    uint32_t *starts, *corners;
} CornerLists;

// Replaces what the lists held. False when out of memory; release them either way.
bool corner_lists_build(CornerLists *lists, const Mesh *mesh);
void corner_lists_release(CornerLists *lists);

// The corner whose edge runs the other way. The mesh is closed there.
uint32_t corner_twin(const CornerLists *lists, const Mesh *mesh, uint32_t corner);

static inline uint32_t corner_next(uint32_t corner)
{
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline uint32_t corner_vertex(const Mesh *mesh, uint32_t corner)
{
    return mesh->triangles[corner / 3][corner % 3];
}
