// Adds vertices on a finished mesh's edges. They stay on those edges, so the solid stays as it was.
#pragma once

#include "mesh/remesh/clearance.h"
#include "mesh/triangle_mesh.h"

// Gives the share of the way from a to b at which to split their edge, or 0. It is called from several threads.
typedef struct {
    double (*share)(const void *context, uint32_t a, uint32_t b);
    const void *context;
} SplitRule;

// Offers the rule each edge that has an end of `first_vertex` or later. New vertices come last. The mesh is closed and
// has no colours. A triangle that floats could not hold is not made. False when out of memory.
bool split_edges(Mesh *mesh, SplitRule rule, uint32_t first_vertex);

static inline Facet mesh_facet(const Mesh *mesh, const uint32_t at[3])
{
    return facet_of(at, mesh_position(mesh, at[0]), mesh_position(mesh, at[1]), mesh_position(mesh, at[2]));
}

// A few steps of the floats there.
double facet_least_height(const Facet *facet);
