// What a printable mesh must be, checked from its floats and indices alone.
#pragma once

#include "mesh.h"

typedef struct {
    uint32_t solids, cavities; // shells that face outward, and inward
    int64_t genus;             // of all the shells together
    double volume;
    Box bounds;
} MeshFacts;

// Fails the test unless the vertices are all different and all used, every triangle has area, every edge is used once
// each way, and the triangles around each vertex make one fan. Takes the counts from the mesh's report.
MeshFacts assert_watertight(const Mesh *mesh);
