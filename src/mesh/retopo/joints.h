// Gives a mesh the triangles that it needs to bend. At rest, a straight limb has no vertex at its knee.
#pragma once

#include "mesh/skin/weights.h"

// Finds the weights, and halves edges along which they change. The mesh is the shape's, as for split_edges. `weights`
// starts as NULL, and the caller frees it. Fails when cancelled or out of memory.
bool joints_refine(Mesh *mesh, const Shape *shape, const Armature *armature, VertexWeights **weights, Progress progress,
                   Error *error);
