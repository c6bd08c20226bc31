// The edits that bring a mesh nearer to the surface: flipping edges, splitting them, and adding creases and corners.
#pragma once

#include "mesh/remesh/fan.h"

// Each tries the faces that it has not tried since they were made, and returns how many edits it made.
uint32_t refine_flips(Patch *patch);
uint32_t refine_splits(Patch *patch);
uint32_t refine_creases(Patch *patch);

// For a face that has been measured too far from the surface. False if no edit is possible. A forced one can make
// things worse for a while, so more calls must follow.
bool refine_face(Patch *patch, uint32_t face, bool may_force);
