// A scene in the units of the grid that samples it, so that cells are 1 across and grid points are whole numbers.
// Nothing past this point knows the scene's scale or its place.
#pragma once

#include "cube_cases.h"
#include "shape.h"

// Every point has a grid point within sqrt(3) / 2. So the grid points in a tube thicker than that are an unbroken chain
// of neighbours, and the tube can neither vanish nor fall apart.
#define GRID_MIN_RADIUS 0.9

// What to mesh, in scene units.
typedef struct {
    const Scene *scene;
    double min_radius; // covers the stand-in of a scene with no radii
    Vec3 center;
    double longest_side; // of the box around the capsules
    double reach;        // the surface is within this of the centre, along each axis
} Subject;

// The scene must have a node.
Subject subject_of(const Scene *scene, double min_radius);

typedef struct {
    Scene *scene;
    Shape *shape;
    double cell; // in scene units
    Vec3 origin; // where grid point (0, 0, 0) is in the scene
    double reach;
    uint32_t thickened; // segments and lone nodes that were thinner than GRID_MIN_RADIUS somewhere
    CubeCase cases[256];
} Grid;

// NULL when out of memory.
Grid *grid_create(const Subject *subject, double cell, Error *error);
void grid_destroy(Grid *grid);
