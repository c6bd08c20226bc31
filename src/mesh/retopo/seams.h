// Parts a mesh where two pieces only touch and a pose pulls them apart, as claws from a ball. Each side is closed with
// a cap, which lies out of sight inside the other at rest. So the mesh stays closed, but crosses itself there.
#pragma once

#include "mesh/skin/weights.h"

typedef struct {
    Mesh *mesh; // with no colours, and no triangles copied from a file
    const Shape *shape;
    Shading *shading;
    VertexWeights **weights;
    Armature *armature;         // Its rig is evaluated.
    const Animation *animation; // may be NULL
    bool for_any_pose;          // It also parts what no pose of its own pulls apart, unless that sits in a socket.
} Parting;

// Sets how many triangles the caps take, and changes nothing if that is more than `room`. False when out of memory.
bool seams_part(Parting parting, uint32_t room, uint32_t *needed);
