// Bringing a patch nearer to the surface, by flipping and splitting edges and moving vertices.
#pragma once

#include "mesh/remesh/patch.h"

// Flips each edge whose other diagonal lies nearer to the surface.
void refine_flips(Patch *patch);

// Puts a vertex on the crease wherever an edge crosses one, so that edges come to run along it.
void refine_creases(Patch *patch);

// Offsets the vertices that are still where the grid put them, so that their faces straddle the surface.
void refine_fit(Patch *patch);

// Measures the faces, and tries to fix those that are too far from the surface.
void refine_bad_faces(Patch *patch);
