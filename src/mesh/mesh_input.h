// What there is to mesh in a scene: its solids, and their sizes.
#pragma once

#include "scene/solids.h"

// In scene units. Cuts, paint and hidden groups add nothing to its extent.
typedef struct {
    const Scene *scene;
    double default_radius; // the radius of everything in a scene that has none, and otherwise 0
    double min_radius;     // of solids; at least default_radius
    Vec3 center;
    Box solids;          // around the solid parts, about the centre; empty when nothing is solid
    double longest_side; // of that box
    double swell;        // the surface is within this of it
    double least_radius; // of solids, among those above 0; infinite if there is none
    double usual_radius; // seven in eight of those are at least this; 0 if there is none
    bool has_zero_radius;
    bool is_thickened; // by a min_radius that was asked for
} MeshInput;

MeshInput mesh_input_of(const Scene *scene, double min_radius);
