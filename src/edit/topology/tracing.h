// Edits that use the SWC types of a neuron tracing. Those that take a session work within its open step.
#pragma once

#include "edit/session/edit_session.h"
#include "scene/graph/gaps.h"

// Gives a new node the type and the radius that suit it beside `model`, if that has a type: the model's own, but a
// dendrite's beside a soma.
void tracing_take_after(const Scene *scene, uint32_t model, NodeData *data);

// Before two nodes are joined: a lone one whose type is undefined gets its type from the other.
void tracing_type_lone_end(History *history, uint32_t a, uint32_t b);

// Sets the type of the selected nodes and their mirror twins.
void tracing_set_type(EditSession *session, int32_t type);

// Gives the type of the node picked last to all of its limb but somata, and returns how many nodes that changed.
size_t tracing_spread_type(EditSession *session);

// Joins a loose piece across its gap, so that it hangs from the leading piece.
void tracing_join(EditSession *session, PieceGap gap);
