// What a drag set holds. drag_set.h has its functions.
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
