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

static inline double surface_tolerance(const Octree *octree, const SmoothSurface *surface)
{
    return accuracy_tolerance(&octree->accuracy, surface->radius, surface->kind == SURFACE_CUT);
}

// A blend's slope is below 1, and near 0 where a hole or a neck is about to form, which says nothing of the distance.
static inline double surface_distance(const SmoothSurface *surface)
{
    double slope_sq = vec3_dot(surface->gradient, surface->gradient);
    return fabs(slope_sq - 1) < 1e-6 ? surface->value : surface->value / sqrt(max_of(slope_sq, 0.01));
}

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

#define LEAST_SINE 0.01 // between surfaces whose crease is to have a vertex

// The shortest step whose dot products with `count` unit normals are `changes`. False if they are within `least_sine`
// of being dependent.
bool step_along_normals(const Vec3 *normals, const double *changes, int count, double least_sine, Vec3 *step);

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

// A vertex that stays at p, with its offsets. It is on the surface that is most like `tangent`, or with NULL on those
// that are about the nearest. False if there is none.
bool probe_vertex_near(Cursor *cursor, Vec3 p, const Tangent *tangent, Vertex *vertex);
