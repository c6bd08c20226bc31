// The nodes that a gesture moves, resizes or paints, for as long as one step is open.
//
// Each call sets an absolute value, so a gesture can repeat it at every mouse movement and still be one step. Mirror
// twins follow, hidden segments keep their shape (hidden.h), and values stay within the scene's limits.
#pragma once

#include "edit/session/drag_set_state.h"

// Takes the selection, starting with the selected node `anchor`. Of two selected twins it holds the one on the anchor's
// side of the mirror.
void drag_set_take_selection(DragSet *drag_set, EditSession *session, uint32_t anchor);
void drag_set_take_nodes(DragSet *drag_set, EditSession *session, const IndexSet *nodes, uint32_t anchor);

// Takes one more node, unless it is moving already. Take all nodes before changing any.
void drag_set_take(DragSet *drag_set, EditSession *session, uint32_t node, uint32_t twin);

// The same for a node that moves as held[carrier] does, or with `on_twin` as the twin of that does.
void drag_set_take_carried(DragSet *drag_set, EditSession *session, uint32_t node, size_t carrier, bool on_twin);

// Takes what hangs from the held nodes by hidden segments, each with the weight and the bone of its leader.
void drag_set_take_hanging(DragSet *drag_set, EditSession *session);

void drag_set_release(DragSet *drag_set);

// Whether every node that was asked for lies on the mirror, and so must stay on X = 0.
bool drag_set_is_on_mirror(const DragSet *drag_set);

// Whether hidden segments have kept a node from moving.
static inline bool drag_set_is_locked(const DragSet *drag_set)
{
    return drag_set->bodies.locked.count > 0;
}

// Moves held[i]. A node that is its own twin stays on the mirror, and twins that meet there merge at the commit.
void drag_set_place(DragSet *drag_set, EditSession *session, size_t i, Vec3 position);

// These move every held node from its start. Scaling changes the radii too, but stretching along an axis does not.
void drag_set_rotate(DragSet *drag_set, EditSession *session, Vec3 pivot, Rotation rotation);
void drag_set_scale(DragSet *drag_set, EditSession *session, Vec3 pivot, double factor);
void drag_set_stretch(DragSet *drag_set, EditSession *session, Vec3 pivot, Vec3 axis, double factor);

// Both change the radii at held[i], which own_radius.h lists. Resizing keeps their proportions, and setting makes them
// all equal. In a scene with no radii, every other node gets the default radius, so that it does not collapse.
void drag_set_resize(DragSet *drag_set, EditSession *session, size_t i, double radius);
void drag_set_set_radius(DragSet *drag_set, EditSession *session, size_t i, double radius);

void drag_set_paint(DragSet *drag_set, EditSession *session, size_t i, uint32_t color);
// The same for a lone node, which is left with no colour of its own if its group gives it that colour anyway.
void drag_set_match_color(DragSet *drag_set, EditSession *session, size_t i, uint32_t color);

// Moves one node, and not its twin, in a single call. False, having done nothing, when hidden segments lock it.
bool drag_one_node(EditSession *session, uint32_t node, Vec3 position);
