// Makes one body of each run of segments that is nearly straight, so that a curve's triangles follow its shape and not
// how finely it was sampled.
#pragma once

#include "mesh/brep/balls.h"

// The body of a run's first part grows to stand for the run, and the others' faces stop being stale. `body_of_part`
// gets which that is. False if the model has failed, or if the runs are so short that the octree would need far fewer
// triangles.
bool chains_straighten(Model *model, const Shape *shape, const Balls *balls, uint32_t *body_of_part);
