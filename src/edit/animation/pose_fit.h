// From positions back to turns: the moves that put some nodes where a gesture has left them, and no others anywhere
// new.
//
// A bone that has kept its length is turned, with the twist that takes most of its limb along, so a swing becomes one
// turn at its joint. A bone that has changed its length is shifted.
#pragma once

#include "base/containers/index_set.h"
#include "scene/poses/rig.h"

typedef struct {
    const Scene *posed;     // with the new positions
    const IndexSet *moved;  // the nodes whose positions count; NULL for all
    const IndexSet *chosen; // a piece that rests on another keeps its own moves, unless it has one of these
    const uint32_t *twins;  // from twins_find: a twin that was not moved mirrors each change. NULL for no mirror.
} FitRequest;

// The rig must be evaluated in the stance that the gesture began with. This changes its moves and its frames. False
// when out of memory, with neither changed.
bool pose_fit(Rig *rig, FitRequest request);
