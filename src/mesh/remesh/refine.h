// Bringing a patch nearer to the surface, by flipping and splitting edges and moving vertices.
#pragma once

#include "mesh/remesh/patch.h"

// Flips each edge whose other diagonal lies nearer to the surface.
void refine_flips(Patch *patch);

// Puts a vertex on the crease wherever an edge crosses one, so that edges come to run along it.
void refine_creases(Patch *patch);

// Fits the vertices that are still where the grid put them.
void refine_fit(Patch *patch);

// Measures the faces, and mends those that are too far from the surface, where that can be done.
void refine_misses(Patch *patch);
