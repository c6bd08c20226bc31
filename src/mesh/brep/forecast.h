// What tiling a model would take, found before that is spent. Both are false too if the model has failed.
#pragma once

#include "mesh/brep/model.h"

// From a sample of the bodies, which need no edges yet. If there would surely be too many tiles, the model fails.
bool forecast_fits(Model *model);

// False if some faces have so many points that the octree is quicker.
bool forecast_is_quick(Model *model);
