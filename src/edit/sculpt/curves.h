// Edits that add nodes to a chain and take them out. They keep to the contract of edit.h.
#pragma once

#include "edit/session/edit_session.h"

// Subdivides the selected segments along a spline through their nodes, which stay where they are. Radii follow a spline
// that never overshoots them, and colours are mixed. False when no segment is selected.
bool curve_smooth(EditSession *session);

// Removes each selected node, and joins its other neighbours to its parent. A node that hidden segments need stays, and
// the result is then false.
bool curve_dissolve(EditSession *session);
