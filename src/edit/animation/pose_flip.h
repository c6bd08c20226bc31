// Left and right in a pose. A node's twin is the node at its mirror image in the model, wherever the pose has put it.
#pragma once

#include "scene/poses/rig.h"

// By slot: the node itself on the plane, and NO_INDEX where there is none. Hidden nodes count. NULL when out of memory;
// release with free().
uint32_t *twins_find(const Scene *scene);

// Whether a node has a twin, whose parent is the twin of its own.
bool twins_hang_alike(const Rig *rig, const uint32_t *twins, uint32_t node);

static inline LocalMove local_move_mirrored(LocalMove move)
{
    return (LocalMove){quat_mirrored(move.turn), {0 - move.shift.x, move.shift.y, move.shift.z}};
}

// Changes an evaluated rig's moves and frames to their mirror image across X = 0. A node that has no twin mirrors its
// own move. False when out of memory, with nothing changed.
bool pose_flip(Rig *rig, const uint32_t *twins);
