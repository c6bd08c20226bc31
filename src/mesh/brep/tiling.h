// Covers each stale face with triangles that meet its edges and are not too deep.
#pragma once

#include "mesh/brep/model.h"

// Foresees, from a sample of the bodies and before they have edges, how many tiles there will be at least. False if
// that is too many, or the model has failed otherwise.
bool tiling_may_fit(Model *model);

// A face whose edges are too coarse for that asks for splits, and stays stale. False if the model has failed or is
// troubled.
bool tiling_make(Model *model, double progress_start, double progress_end);
