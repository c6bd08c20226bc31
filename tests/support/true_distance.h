// The Euclidean distance from a mesh to a scene's surface, by brute force. The field understates it near creases.
#pragma once

#include "mesh/mesh.h"

// The greatest over a grid on each triangle, refined by hill climbing where the distance is large. It is infinite if
// over `reach`. Each distance is to a point that is shown to be on the surface, so none is too small. The scene must
// have no blends.
double greatest_true_distance_on(const Mesh *mesh, const Scene *scene, double reach);
