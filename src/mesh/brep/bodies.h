// Makes a model's bodies from a shape's parts, and finds which are near each other.
#pragma once

#include "field/shape/shape.h"
#include "mesh/brep/model.h"

// Body i stands for part i, or for the run that it starts. Each ball is moved by a hair, so that no symmetry of the
// scene makes a tie. `nudges` counts for each part how often that has not been enough, and picks another hair. A body
// that another holds has no neighbours, is nobody's neighbour, and is not stale.
//
// False if the model has failed, or if the parts are so crowded or so fine that the octree does better.
bool bodies_make(Model *model, const Shape *shape, const uint8_t *nudges);
