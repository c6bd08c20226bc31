// The last resort for a face that is too far from the surface: a search for any edit that is measured to be better.
#pragma once

#include "mesh/remesh/fan.h"

// False if it finds none. The new faces are IS_FITTED, as moving their vertices could undo the gain.
bool repair_face(Patch *patch, uint32_t face);

// Whether a filled fan is within the tolerance, or else not much further from the surface than the faces that it
// replaces. This samples them all, so it is for rare edits.
bool fan_strays_no_further(Patch *patch, const Fan *fan);
