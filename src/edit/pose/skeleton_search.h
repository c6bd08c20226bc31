// Selecting by distance along the segments.
#pragma once

#include "edit/session/drag_set.h"

// Selects the shortest path between each selected node and the next, in the order they were picked. False, with the
// selection as it was, when no path joins two of them.
bool skeleton_select_path(EditSession *session);

// Soft selection. Adds the nodes that are within `reach` of those in the drag set, along segments and sides, with
// weights that fall smoothly from 1 to 0. A pinned node stays out, and shields what is behind it.
void skeleton_take_nearby(DragSet *drag_set, EditSession *session, double reach);
