// Puts edges along the borders between colours. The mesher follows only the shape, and paint changes no shape.
#pragma once

#include "field/shape/shape.h"
#include "mesh/triangle_mesh.h"

// The mesh is the shape's, as for split_edges. With colours by vertex, a border gets edges close beside it too, or its
// vertices' colours would spread over whole triangles. Fails when cancelled or out of memory.
bool borders_cut(Mesh *mesh, const Shape *shape, MeshColors colors, Progress progress, Error *error);
