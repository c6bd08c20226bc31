// A scene in the units of the grid that samples it, so that cells are 1 across and grid points are whole numbers.
// Nothing past this point knows the scene's scale or its place.
#pragma once

#include "field/shape/shape.h"
#include "mesh/grid/cube_cases.h"
#include "mesh/mesh_input.h"

// Every point has a grid point within sqrt(3) / 2. So the grid points in a tube thicker than that are an unbroken chain
// of neighbours, and the tube can neither vanish nor fall apart.
#define GRID_MIN_RADIUS 0.9

// Whether the triangles are final, or will be remeshed. Flat triangles lie inside a curved surface, so a grid for final
// ones has slightly larger radii.
typedef enum { GRID_KEPT, GRID_REMESHED } GridUse;

typedef struct {
    Scene *scene;
    Shape *shape;
    double cell; // in scene units
    Vec3 origin; // where grid point (0, 0, 0) is in the scene
    double reach;
    GridUse use;
    uint32_t thickened; // segments and lone nodes that were thinner than GRID_MIN_RADIUS somewhere
    uint32_t thin_cuts; // cuts that are thinner than that along their whole length; they are not thickened
    CubeCase cases[256];
} Grid;

// NULL when out of memory.
Grid *grid_create(const MeshInput *input, double cell, GridUse use, Error *error);
void grid_destroy(Grid *grid);
