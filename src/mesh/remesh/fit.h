// A mesh whose vertices lie on a curved surface is all on one side of it. Fitting moves each vertex off the surface by
// the mean sag of its faces, so that they straddle it and the volume is right.
#pragma once

#include "mesh/remesh/deviation.h"
#include "mesh/remesh/patch.h"

// Keeps its offsets true, and stops at the planes.
void vertex_move(const Shape *shape, Vertex *vertex, Vec3 step);

// Fits the vertices of the faces that are not IS_FITTED.
void fit_vertices(Patch *patch);

// Fills in a triangle's distance from the surface, and its flags for that.
void fit_measure(Cursor *cursor, DeviationMemo *memo, const Vertex *const corners[3], Effort effort,
                 Triangle *triangle);
