// A scene's surface as triangles, ready to print. docs/meshes.md describes the method.
#pragma once

#include "scene.h"

#define MESH_TRIANGLE_BUDGET 2000000 // what a chosen cell stays within
#define MESH_MAX_TRIANGLES 30000000  // a given cell that would make more is refused

// A zeroed struct gives the defaults.
typedef struct {
    double cell;              // the grid's spacing in scene units, or 0 to choose one
    double min_radius;        // thicken every node to at least this, in scene units
    double fit_mm;            // centre the mesh and scale its longest side to this; 0 keeps the scene's units
    bool min_radius_is_mm;    // min_radius is measured after the fit instead
    bool no_colors;           // saves the time of finding them
    uint32_t triangle_budget; // 1,000 or more, or 0 for MESH_TRIANGLE_BUDGET
} MeshOptions;

typedef struct {
    uint32_t triangles, vertices, shells;
    uint32_t thickened; // segments and lone nodes that were too thin for the cell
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

// The same scene and options always give the same mesh. NULL when the scene is empty, the request is too large, memory
// runs out or `progress` cancels. Safe on any thread while nothing changes the scene. `progress` may be called from
// worker threads, and `warnings` only from the caller's.
Mesh *mesh_create(const Scene *scene, MeshOptions options, Progress progress, Warnings warnings, Error *error);
void mesh_destroy(Mesh *mesh);

static inline Vec3 mesh_position(const Mesh *mesh, uint32_t vertex)
{
    return (Vec3){mesh->positions[vertex][0], mesh->positions[vertex][1], mesh->positions[vertex][2]};
}
