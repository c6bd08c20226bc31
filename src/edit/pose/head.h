// Heads: branch points that a pose turns whole, with their ears and horns, when their snout is dragged.
//
// A snout is a short branch that has no look-alike beside it, as an ear or a claw has, or any node buried in the branch
// point's ball. The branch point must be thicker than its neck, or have only short branches; hips are neither.
#pragma once

#include "edit/session/edit_session.h"

// Whether dragging `dragged` should turn the branch point `fork`. `branch` is the fork's neighbour on the way to it. If
// so, the head's nodes are added to `nodes`: the fork's limb, or for a root all but the branch that is the body.
bool head_find(EditSession *session, uint32_t fork, uint32_t branch, uint32_t dragged, IndexSet *nodes);
