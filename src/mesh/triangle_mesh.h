// A finished mesh, and the figures that describe it.
#pragma once

#include "geom/vec3.h"
#include "scene/unit.h"

#include <stdint.h>

#define MESH_MAX_TRIANGLES 30000000 // a mesh that would have more is refused

typedef enum { MESH_COLORS_NONE, MESH_COLORS_BY_VERTEX, MESH_COLORS_BY_CORNER } MeshColors;

typedef struct {
    uint32_t triangles, vertices, shells;
    uint32_t thickened; // segments, faces and lone nodes that were too thin for its floats
    uint32_t pieces;    // the shells that are not cavities
    Unit unit;          // the mesh's, if known
    double volume;      // in the mesh's units, as is the size
    Vec3 size;
    double cell;       // in scene units
    double error;      // in scene units: the greatest measured distance to the surface; 0 if not simplified
    double thin_share; // of the area, in walls thinner than the nozzle
    Vec3 origin;       // a point p of the scene is at (p - origin) * scale in the mesh,
    double scale;
    bool turned; // and then, if so, (x, y, z) becomes (x, -z, y)
} MeshReport;

// Closed, and manifold at every edge and vertex. No two vertices are equal, no triangle has zero area, and none cross.
typedef struct {
    float (*positions)[3];
    uint32_t *colors;         // 0xRRGGBB in sRGB, by vertex or three for each triangle, or NULL
    uint32_t (*triangles)[3]; // anticlockwise, seen from outside
    MeshReport report;        // has the counts
} Mesh;

static inline Vec3 mesh_position(const Mesh *mesh, uint32_t vertex)
{
    return (Vec3){mesh->positions[vertex][0], mesh->positions[vertex][1], mesh->positions[vertex][2]};
}
