// Samples the field near the surface through the octree, and moves points onto the surface, its creases and its
// corners.
#pragma once

#include "mesh/octree/octree.h"
#include "mesh/work_mesh.h"

static inline LocalField cell_local_field(const Octree *octree, const CellField *field)
{
    LocalField local; // Only these four are read, and zeroing the rest would double the cost of a sample.
    local.shape = octree->shape;
    local.parts = (LocalPart *)field->parts;
    local.count = field->count;
    local.planes = field->planes;
    return local;
}

static inline SmoothSurface cell_field_at(const Octree *octree, const CellField *field, Vec3 p)
{
    LocalField local = cell_local_field(octree, field);
    if (field->pack)
        return cone_surface_at(octree->cones, field->parts[cone_pack_nearest(field->pack, p)].part, p);
    return smooth_surface_at(&local, octree->cones, p);
}

// As smooth_surfaces_at.
int cell_surfaces_at(const Octree *octree, const CellField *field, Vec3 p,
                     SmoothSurface surfaces[MOST_SMOOTH_SURFACES]);

Tangent tangent_of(const Shape *shape, const SmoothSurface *surface);

// A vertex at p, which is in this leaf and on these surfaces.
Vertex vertex_on(const Octree *octree, Leaf leaf, Vec3 p, const SmoothSurface *surfaces, int rank);

typedef struct {
    double distance; // negative inside; infinite far from the surface
    double tolerance;
} Offset;

Offset probe_offset(Cursor *cursor, Vec3 p);

// The field's direction of ascent; zero far from the surface.
Vec3 probe_normal(Cursor *cursor, Vec3 p);

// Of the surfaces that are nearest to p, starting with the one that gives the field its value. Returns how many.
int probe_tangents(Cursor *cursor, Vec3 p, Tangent tangents[MOST_SMOOTH_SURFACES]);

// Negative inside, and infinite where there is no such surface.
typedef struct {
    double to_solid;
    double to_alike; // the one surface that is most like a tangent, which may be hidden or cut away there
} Distances;

Distances probe_distances(Cursor *cursor, Vec3 p, const Tangent *tangent);

// The shortest step whose dot products with `count` unit normals are `changes`. False if they are nearly dependent.
bool step_along_normals(const Vec3 *normals, const double *changes, int count, Vec3 *step);

// Where a point is to go.
typedef struct {
    Tangent tangents[MOST_SMOOTH_SURFACES]; // roughly, of each surface that it must be on
    int rank;                               // how many; with 0, any surface will do
    double furthest;                        // from its start
    const Vec3 *plane_normal;               // of a plane that it must stay in, or NULL
    const Leaf *leaf;                       // whose field to use, or NULL for the one that it is in
    bool takes_nearest;                     // surfaces at each step, in place of those like the tangents
} Target;

// Newton's method. False if it finds no such point of the surface.
bool probe_project(Cursor *cursor, Vec3 start, const Target *target, Vertex *vertex);

// The greatest distance from the surface among some samples.
typedef struct {
    double relative; // over the tolerance, so above 1 is too far
    double distance; // which may come from another sample
    Vec3 worst;      // where `relative` was found
    int edge;        // of a triangle, that this is on; -1 if none
} Deviation;

// Samples the edges and the inside of a triangle, more densely the longer they are against `cell`.
Deviation probe_triangle(Cursor *cursor, const Vec3 corners[3], double cell);

enum { MEMO_SLOTS = 1024 };

// What was found at recent vertices and edges, which neighbouring triangles share. Starts zeroed, and holds until a
// vertex moves.
typedef struct {
    struct MemoSlot {
        uint32_t from, to; // equal for a vertex
        int parts;         // that the edge was divided into; 0 in a free slot
        Deviation deviation;
    } slots[MEMO_SLOTS];
} ProbeMemo;

// The same as probe_triangle, for a triangle of a mesh.
Deviation probe_triangle_with(Cursor *cursor, ProbeMemo *memo, const uint32_t vertices[3], const Vec3 corners[3],
                              double cell);
