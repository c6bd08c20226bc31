// Covers each stale face with triangles that meet its edges and are not too deep.
#pragma once

#include "mesh/brep/model.h"

// A face whose edges are too coarse for that asks for splits, and stays stale. False if the model has failed or is
// troubled.
bool tiling_make(Model *model, double progress_start, double progress_end);
