// The surface's colours, put on a mesh.
#pragma once

#include "mesh/triangle_mesh.h"
#include "mesh/work_mesh.h"

// Fills in the mesh's colours, which it allocates, if they are by vertex. asset/shading.h finds those by corner.
bool paint_mesh(const Shape *shape, const PlainMesh *source, MeshColors kind, Progress progress, Mesh *mesh,
                Error *error);
