// Edits that add nodes to a chain and take them out. They keep to the contract of edit.h.
#pragma once

#include "edit/sculpt/spline.h"

// Subdivides the selected segments and rim sides along a spline through their nodes, which stay where they are. Radii
// follow a spline that never overshoots them, and colours are mixed. Faces on them follow. False when there are none.
// The surface turns by about `degrees` at each new joint.
bool curve_smooth(EditSession *session, double degrees);

// Removes each selected node, and joins its other neighbours to its parent. Its faces are spanned again without it.
// A node that hidden members need stays, and the result is then false.
bool curve_dissolve(EditSession *session);
