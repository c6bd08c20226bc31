// Converts a mesh from work units to its final floats, and checks that the rounding did no harm.
#pragma once

#include "mesh/mesh_options.h"
#include "mesh/surface.h"
#include "mesh/work_shape.h"

typedef struct {
    const WorkShape *work;
    const MeshOptions *options;
    double scale; // with no fit: the mesh's units to one of the scene's
    double gap;   // in work units
    bool is_centered;
} Placement;

// Fills in the mesh's positions, which it allocates, and the report's size, volume, origin, scale and turn.
bool placement_apply(Placement placement, const PlainMesh *source, Mesh *mesh, Error *error);

// Sets `harmed` to a triangle near the surface's suspects that has lost its area or meets another in the mesh's floats,
// or to NO_INDEX. False when out of memory.
bool placement_check(const MadeSurface *surface, double gap, const Mesh *mesh, uint32_t *harmed);
