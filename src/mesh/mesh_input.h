// What there is to mesh in a scene: its solids, and the sizes that choose a grid.
#pragma once

#include "scene/solids.h"

// In scene units. Cuts and hidden groups add nothing to its extent.
typedef struct {
    const Scene *scene;
    double default_radius; // the radius of everything in a scene that has none, and otherwise 0
    double min_radius;     // of solids; at least default_radius
    Vec3 center;
    Vec3 size;           // of the box around the solid capsules
    double longest_side; // of that box; 0 when nothing is solid
    double reach;        // the surface is within this of the centre, along each axis
    double least_radius; // of solids, among those above 0; infinite if there is none
    double least_cut;    // the least radius that a cut has at its wider end; infinite if there is none
    bool is_carved;      // by a cut or a plane
} MeshInput;

MeshInput mesh_input_of(const Scene *scene, double min_radius);
