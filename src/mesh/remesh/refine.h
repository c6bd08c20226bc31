// The edits that bring a mesh nearer to the surface: flipping edges, splitting them, and adding creases and corners.
#pragma once

#include "mesh/remesh/fan.h"

// Each tries the faces that it has not tried since they were made, and returns how many edits it made.
uint32_t refine_flips(Patch *patch);
uint32_t refine_splits(Patch *patch);
uint32_t refine_creases(Patch *patch);

// For a face that has been measured too far from the surface. False if no plain edit is possible. It is quick, and
// does not measure what it makes.
bool refine_face(Patch *patch, uint32_t face);
