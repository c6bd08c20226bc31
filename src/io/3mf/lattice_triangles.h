// The triangles of a 3MF's objects, kept as the scene's passengers.
//
// Only a mesh needs them, so a fault in them does not stop the file from opening. It is kept for the mesh to report.
#pragma once

#include "io/3mf/lattice_model.h"

// Adds one to the model's latest object. `vertices` count from that object's first, and need not be valid. False when
// out of memory.
bool lattice_triangles_add(LatticeModel *model, const int64_t vertices[3], const uint32_t colors[3]);

// Call it at the end of an object, while it still has all its vertices. False when out of memory.
bool lattice_triangles_finish_object(LatticeModel *model);

// Places a copy of an object. `group` is its lattice's, or NO_INDEX. False when out of memory.
bool lattice_triangles_place(LatticeModel *model, const Placement *placement, uint32_t group);

// Gives them to the reader's scene, and warns of those that the reader's purpose leaves out.
void lattice_triangles_hand_over(LatticeModel *model);
