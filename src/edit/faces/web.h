// Web: a membrane between neighbouring limbs, as of a wing or a duck's foot. It keeps to the contract of edit.h.
#pragma once

#include "edit/faces/fill.h"

enum { WEB_MAX_TIPS = 64 };

// The tips are the selection's ends, and one selected node stands for its limb. Each tip is joined to its neighbours
// in the fan, and the outline that this closes along the segments is filled. The faces are thinner than the limbs, by
// radii of their own, and do not blend with them.
FillOutcome web_selection(EditSession *session);
