// Mends the faces that are too thin, or too near others, to survive rounding to floats. They come from where the
// surface passes very near a grid point, and from where two surfaces nearly touch.
#pragma once

#include "mesh/remesh/patch.h"

// The patch must have been checked, and is again afterwards.
void untangle(Patch *patch);
