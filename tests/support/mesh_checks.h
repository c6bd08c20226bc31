// What a printable mesh must be, checked from its floats and indices alone.
#pragma once

#include "mesh/mesh.h"

typedef struct {
    uint32_t solids, cavities; // shells that face outward, and inward
    int64_t genus;             // of all the shells together
    double volume;
    Box bounds;
} MeshFacts;

// Fails the test unless the vertices are all different and all used, every triangle has area, every edge is used once
// each way, and the triangles around each vertex make one fan. Takes the counts from the mesh's report.
MeshFacts assert_watertight(const Mesh *mesh);

// Fails the test if an edge passes through a triangle, or two triangles are folded flat on each other.
void assert_no_crossings(const Mesh *mesh);

// Where a point of the mesh is in the scene.
Vec3 mesh_point_in_scene(const Mesh *mesh, Vec3 p);

// The greatest of the defined field's size at the corners of every `stride`th triangle, and at points all over it.
double greatest_field_on(const Mesh *mesh, const Scene *scene, uint32_t stride);
