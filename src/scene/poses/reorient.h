// A pose's axes are the scene's. So when a whole figure is turned, flipped or scaled, its moves must be too.
#pragma once

#include "scene/poses/rig_state.h"

// For each piece of the rig that `after` has moved as one, and what it has taken along. False when out of memory, with
// nothing changed.
bool animation_reorient(Animation *animation, const Rig *before, const Scene *after);
