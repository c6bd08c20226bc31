// The three-point soma. NeuroMorpho.Org writes a round cell body as a root and two children, all of type 1 and of one
// radius, with the children one radius away on opposite sides.
#pragma once

#include "scene.h"

// Whether a root is the centre of one. If so, `sides` are the two children.
bool soma_find_sides(const Scene *scene, uint32_t root, uint32_t sides[2]);
