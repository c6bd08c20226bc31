// Puts edges along the borders between colours. The mesher follows only the shape, and paint changes no shape.
#pragma once

#include "field/shape/shape.h"
#include "mesh/triangle_mesh.h"

// The mesh is the shape's, as for split_edges. Fails when cancelled or out of memory.
bool borders_cut(Mesh *mesh, const Shape *shape, Progress progress, Error *error);
