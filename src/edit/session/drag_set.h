// A hold on some nodes, through which they are moved, resized and painted for as long as one step is open.
//
// Each call sets a value outright, so a gesture may repeat it at every movement of the mouse and still be one step.
// Mirror twins and the sides of a soma follow by themselves, and values stay within the scene's limits.
#pragma once

#include "edit/topology/own_radius.h"

typedef struct {
    uint32_t node;
    uint32_t twin; // as edit_session_twin
    Vec3 start;    // the position and the drawn radius when it was taken
    double radius;
    uint32_t first_own_end, own_end_count; // what resizing it sets, as in own_radius.h
    bool resizes_node;
    bool reflected; // it rides on a twin, so its `start` and the places given for it are mirror images
    double weight;  // how much of a gesture it follows: 1, less in a soft selection, or more in a row of copies
    uint32_t bone;  // the one of a posed chain that carries it
} Held;

// Starts zeroed. It is void once its step ends: release it before using it again.
typedef struct {
    Held *held;
    size_t count, capacity;
    IndexSet moving; // the held nodes, their twins and their somas' sides
    OwnEndList own;
    bool positions_kept, styles_kept;
    bool straddles; // the nodes asked for lie on the mirror or on both sides of it, so they cannot leave it whole
} DragSet;

// Takes the selection, starting with the selected node `anchor`. Of two selected twins it holds the one on the anchor's
// side of the mirror.
void drag_set_take_selection(DragSet *drag_set, EditSession *session, uint32_t anchor);
void drag_set_take_nodes(DragSet *drag_set, EditSession *session, const IndexSet *nodes, uint32_t anchor);

// Takes one more node, unless it is moving already. Take all before changing any.
void drag_set_take(DragSet *drag_set, EditSession *session, uint32_t node, uint32_t twin);

void drag_set_release(DragSet *drag_set);

// Each changes held[i]. A node that is its own twin stays on the mirror. In a scene that has no radii, the first radius
// that is set gives every node the stand-in, so that the rest do not collapse.
void drag_set_place(DragSet *drag_set, EditSession *session, size_t i, Vec3 position);
void drag_set_resize(DragSet *drag_set, EditSession *session, size_t i, double radius);
void drag_set_paint(DragSet *drag_set, EditSession *session, size_t i, uint32_t color);
