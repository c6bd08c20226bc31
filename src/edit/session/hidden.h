// No edit deletes or deforms what is hidden.
//
// Nodes that hidden members join form a rigid body, together with everything that hangs from them. It moves with the
// first of its nodes that a drag set holds. If it leads to the root by way of something shown that stays, or closes a
// loop with shown members, it cannot move, and its nodes are locked.
#pragma once

#include "edit/session/drag_set_state.h"

// Fills in the drag set's rigid bodies, in time proportional to their size.
void hidden_find_bodies(DragSet *drag_set, EditSession *session);
void hidden_release_bodies(RigidBodies *bodies);

// Whether a node has a hidden segment or face.
bool hidden_needs_node(const Scene *scene, uint32_t node);
