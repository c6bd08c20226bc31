// What welds and splits do to the faces in a repair's scope, so that they stay attached and keep their surface. A face
// keeps its group and keys, and its radii too: as its own, where a node has another. All work within the open step.
#pragma once

#include "edit/repair/rewire/repair_state.h"

// Moves the faces at a node to the nodes that their corners are welded `into`, and returns how many it moved. One that
// would repeat a face, or lose a corner, keeps the nodes that it has.
size_t faces_follow_welds(Repair *repair, const uint32_t *into, uint32_t node);

// Removes the faces that have kept a welded node, if another part of their group covers them, and the welded nodes that
// this leaves alone. `into` has `count` entries.
void faces_drop_covered(Repair *repair, const uint32_t *into, uint32_t count);

// Splits the faces that have a side from `a` to `b` where the segment there is split, in order from `a`.
void faces_follow_splits(Repair *repair, uint32_t a, uint32_t b, const SegmentSplit *splits, size_t count);

// Hands a node's faces over to a new node.
void faces_move_corner(Repair *repair, uint32_t node, uint32_t copy);
