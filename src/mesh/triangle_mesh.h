// A finished mesh, and the figures that describe it.
#pragma once

#include "vec3.h"

#include <stdint.h>

#define MESH_MAX_TRIANGLES 30000000 // a given cell that would make more is refused

typedef struct {
    uint32_t triangles, vertices, shells;
    uint32_t thickened; // segments and lone nodes that were too thin for the cell
    uint32_t thin_cuts; // those that cut, which are not thickened
    double volume;      // in the mesh's units, as is the size
    Vec3 size;
    double cell; // in scene units
    Vec3 origin; // a point p of the scene is at (p - origin) * scale in the mesh
    double scale;
} MeshReport;

// Closed, and manifold at every edge and vertex. No two vertices are equal, and no triangle has zero area.
typedef struct {
    float (*positions)[3];
    uint32_t *colors;         // by vertex, 0xRRGGBB in sRGB; NULL with no_colors
    uint32_t (*triangles)[3]; // anticlockwise, seen from outside
    MeshReport report;        // has the counts
} Mesh;

static inline Vec3 mesh_position(const Mesh *mesh, uint32_t vertex)
{
    return (Vec3){mesh->positions[vertex][0], mesh->positions[vertex][1], mesh->positions[vertex][2]};
}
