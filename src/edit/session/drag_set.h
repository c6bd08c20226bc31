// The nodes that a gesture moves, resizes or paints, for as long as one step is open.
//
// Each call sets an absolute value, so a gesture can repeat it at every mouse movement and still be one step. Mirror
// twins follow, hidden segments keep their shape (hidden.h), and values stay within the scene's limits.
#pragma once

#include "edit/session/basis.h"
#include "edit/topology/own_radius.h"

typedef struct {
    uint32_t node;
    uint32_t twin; // as edit_session_twin
    Vec3 start;    // the position and the drawn radius when it was taken
    double radius;
    double weight;  // how much of a gesture it follows: 1, less in a soft selection, or more in a row of copies
    uint32_t bone;  // the bone of a posed chain that carries it
    bool reflected; // it is attached to a twin, so `start` and the positions given for it are mirror images
    bool carried;   // it was not asked for, but hangs from or rests on a node that was

    ResizeTargets targets; // found at the first resize
    uint32_t bodies[2];    // the rigid bodies that the node and its twin lead, counted from 1; 0 for none
} Held;

// Nodes that hidden segments join, which move as one with their first member.
typedef struct {
    size_t first, count; // in RigidBodies.members
    bool spans_mirror;
} RigidBody;

typedef struct {
    uint32_t node;
    Vec3 start;
} BodyMember;

typedef struct {
    RigidBody *items;
    BodyMember *members;
    size_t count, capacity, member_count, member_capacity;
    IndexSet followers; // the members that do not lead
    IndexSet locked;    // moving nodes that hidden segments tie to something that stays
} RigidBodies;

// Starts zeroed. It is void once its step ends: release it before using it again.
typedef struct {
    Held *held;
    size_t count, capacity;
    IndexSet moving; // the held nodes and their twins
    bool straddles;  // the nodes asked for lie on the mirror or on both sides of it, so they cannot leave it whole

    bool has_joint;
    uint32_t joint; // a moving node that the rest turn about, and which therefore stays where it is

    RigidBodies bodies;
    bool turns;
    Basis turn; // if `turns`, what drag_set_place does to a rigid body about its leader

    OwnEndList own;
    bool positions_kept, styles_kept, scales;
} DragSet;

// Takes the selection, starting with the selected node `anchor`. Of two selected twins it holds the one on the anchor's
// side of the mirror.
void drag_set_take_selection(DragSet *drag_set, EditSession *session, uint32_t anchor);
void drag_set_take_nodes(DragSet *drag_set, EditSession *session, const IndexSet *nodes, uint32_t anchor);

// Takes one more node, unless it is moving already. Take all nodes before changing any.
void drag_set_take(DragSet *drag_set, EditSession *session, uint32_t node, uint32_t twin);

// The same for a node that moves as held[carrier] does, or with `on_twin` as the twin of that does.
void drag_set_take_carried(DragSet *drag_set, EditSession *session, uint32_t node, size_t carrier, bool on_twin);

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
