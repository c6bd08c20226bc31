// Removes folds, where faces point into the solid, and the false handles among them. The contour can leave a few of
// both beside a crease or in the mouth of a gap, where one of its edges passes under another.
#pragma once

#include "mesh/remesh/patch.h"

// The new faces cross no others, but may be suspects.
void folds_remove(Patch *patch);
