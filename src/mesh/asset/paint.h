// The surface's colours, put on a mesh's vertices. shading.h finds those by corner.
#pragma once

#include "field/shape/shape.h"
#include "mesh/triangle_mesh.h"

// The mesh is the shape's, and has no colours yet. Fails when cancelled or out of memory.
bool paint_vertices(Mesh *mesh, const Shape *shape, Progress progress, Error *error);
