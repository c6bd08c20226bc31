// Edge collapses, splits and flips, and vertex moves, are all one kind of edit: remove a disc of faces, and fill its
// rim with a triangle fan around one vertex, the apex.
#pragma once

#include "mesh/remesh/crossings.h"

#define GOOD_FACING 0.6 // the cosine between a face's normal and the surface's at its corners

typedef struct {
    Swap swap;
    uint32_t rim[MOST_SWAPPED][2], rim_count; // edges, in no order

    // Set by filling.
    uint32_t apex; // its index in the patch, once the edit is made
    Vertex vertex; // the apex, unless that is on the rim
    bool is_on_rim;
    double facing, height; // the least of the new faces
} Fan;

// Both choose the faces to remove. False if they may not be edited.
bool fan_around_vertex(const Patch *patch, uint32_t vertex, Fan *fan);
// The rim then runs from the edge's end to the apex of its face, and on round.
bool fan_across_edge(const Patch *patch, uint32_t corner, Fan *fan);

// Whether the mesh stays a manifold if the fan is filled from this vertex of its rim (the link condition).
bool fan_may_fill_from(const Patch *patch, const Fan *fan, uint32_t vertex);
// Both make the new faces. False if one has no area, or the apex is out of the patch's bounds.
bool fan_fill_from(const Patch *patch, Fan *fan, uint32_t vertex);
bool fan_fill_around(const Patch *patch, Fan *fan, const Vertex *apex);

// The vertex at a corner of a new face.
static inline const Vertex *fan_vertex(const Patch *patch, const Fan *fan, const Facet *facet, int corner)
{
    return corner == 0 && !fan->is_on_rim ? &fan->vertex : patch_vertex(patch, facet->vertices[corner]);
}

// The least cosine between a face's normal and the surface's at its corners.
double face_facing(const Patch *patch, uint32_t face);

// Whether the new faces follow the surface's normals well, or no worse than the old ones.
bool fan_faces_outward(const Patch *patch, const Fan *fan);

// Whether one of the new faces is within a distance of p.
bool fan_passes_near(const Fan *fan, Vec3 p, double distance);

typedef enum {
    CHECK_WHERE_THIN, // elsewhere patch_check finds the rare crossing
    CHECK_ALWAYS,
    CHECK_CROSSING_ONLY, // the new faces may be suspects
    CHECK_NOTHING,       // for faces that cross already
} EditCheck;

// Makes the edit, unless faces would be too thin or too near others.
bool fan_commit(Patch *patch, const Fan *fan, EditCheck check);
