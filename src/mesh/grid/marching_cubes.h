// Marching cubes on all threads. The order of vertices and triangles does not depend on the number of threads.
#pragma once

#include "mesh/grid/grid.h"

// In grid units. Each vertex lies strictly inside a grid edge of its own.
typedef struct {
    Vec3 *vertices;
    uint32_t (*triangles)[3];
    uint32_t vertex_count, triangle_count;
} GridMesh;

typedef struct {
    double expected_triangles; // for the progress
    uint32_t max_triangles;
    Progress progress;
} MarchOptions;

typedef enum { MARCH_DONE, MARCH_TOO_LARGE, MARCH_CANCELLED, MARCH_OUT_OF_MEMORY } MarchOutcome;

// Release the mesh whatever the outcome.
MarchOutcome march_grid(const Grid *grid, MarchOptions options, GridMesh *mesh);
void grid_mesh_release(GridMesh *mesh);
