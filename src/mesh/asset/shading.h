// A mesh's normals and colours, from the field. They are smooth across the surface, and sharp at creases and at the
// borders between colours, where a vertex is split.
#pragma once

#include "mesh/asset/look.h"

typedef enum {
    SHADING_NONE,
    SHADING_UNSPLIT, // one normal for each vertex, in the mesh's order
    SHADING_NORMALS,
    SHADING_NORMALS_AND_COLORS, // Copied triangles need MESH_COLORS_BY_CORNER.
} ShadingKind;

typedef struct {
    uint32_t source; // the mesh's vertex
    float normal[3]; // of length 1, in the mesh's axes
    uint32_t color;  // 0xRRGGBB in sRGB, if colours were asked for
    Finish finish;   // likewise
} ShadedVertex;

// Starts zeroed.
typedef struct {
    ShadedVertex *vertices;
    size_t count, capacity;
    uint32_t (*triangles)[3]; // the mesh's, by these vertices
} Shading;

// A mesh, and the shape whose surface its first `own_triangles` are. Any others were copied from a file.
typedef struct {
    const Mesh *mesh;
    const Shape *shape;
    uint32_t own_vertices, own_triangles;
} MeshedShape;

// Fails when cancelled or out of memory. Release the shading either way.
bool shading_find(Shading *shading, MeshedShape meshed, ShadingKind kind, Progress progress, Error *error);
void shading_release(Shading *shading);
