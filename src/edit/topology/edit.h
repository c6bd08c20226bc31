// Edits that add and remove nodes, segments and faces. Each works within the session's open step, repeats itself across
// the mirror when that is on, spares what is hidden (hidden.h), and leaves its result selected.
#pragma once

#include "edit/session/drag_set.h"

enum { EDIT_MAX_CONNECTED = 1000 };

// A node on its own, in the active group. The id is chosen here.
void edit_add_node(EditSession *session, NodeData data);

// These two make new nodes on top of the selected ones, and take them in an empty drag set to be moved. Extruding joins
// each to its original, by a segment, or by faces along a selected side on the rim. Duplicating joins them as their
// originals are joined. The selection must not be empty.
void edit_extrude(EditSession *session, DragSet *drag_set);
void edit_duplicate(EditSession *session, DragSet *drag_set);
// As edit_duplicate, but the selection stays. The copies are in the order that drag_set_take_selection gives.
void edit_copy_selection(EditSession *session, DragSet *drag_set);

// Gives a node's members and marks to another node, and removes it. It ignores the mirror and the selection. False,
// having done nothing, when that would deform or remove a hidden member.
bool edit_merge_node(EditSession *session, uint32_t node, uint32_t into);

// The rest return false, having done nothing, when the selection does not suit them.

// Joins each selected node to the next, in the order they were picked.
bool edit_connect(EditSession *session);
// Merges the selected nodes into the one picked last. Also false when hidden segments keep some of them apart.
bool edit_merge(EditSession *session);
// Removes the picked members, with any node that this leaves alone, and the other selected nodes with their members.
// A side stands for the faces on it. A node that hidden members need stays.
bool edit_delete(EditSession *session);
