// Segments and faces with their own radii, which can be thickened without tapering their neighbours.
//
// Resizing a node changes the own radii of its selected members, and the node's radius if one of those uses it. With
// no selected member it changes the node's radius, or all the own radii there if no member uses that.
#pragma once

#include "edit/session/edit_session.h"

typedef enum { OWN_RADIUS_NO_MEMBER, OWN_RADIUS_NOT_ALL, OWN_RADIUS_ALL } OwnRadiusState;

// Whether the selected members have their own radii.
OwnRadiusState own_radius_state(const EditSession *session);

// Makes the drawn radii of the selected members and their twins their own, or goes back to their nodes' radii. It
// works within the session's open step.
void own_radius_set(EditSession *session, bool own);

// The drawn radius that resizing a node starts from.
double own_radius_at(const EditSession *session, uint32_t node);

// Whether a member that resizing a node applies to uses the node's radius.
bool own_radius_uses_node(const EditSession *session, uint32_t node);

// The radius of all that is selected, or NaN when the radii differ. The selection must not be empty.
double own_radius_of_selection(const EditSession *session);

// Call it before changing a node's radius. It makes the radii of the node's hidden members their own.
void own_radius_protect_hidden(EditSession *session, uint32_t node);

typedef struct {
    Member member;
    int end;      // which of its nodes
    double start; // the radius there before the resize
} OwnEnd;

// Starts zeroed. Free `ends`.
typedef struct {
    OwnEnd *ends;
    size_t count, capacity;
} OwnEndList;

typedef struct {
    const IndexSet *nodes; // all that are being resized; a member between two of them is resized too
    // NULL, unless this is a scaling. That resizes hidden members too, and leaves these nodes alone.
    const IndexSet *locked;
} ResizeScope;

// What resizing one node changes.
typedef struct {
    uint32_t first_end, end_count; // in an OwnEndList
    bool node;                     // the node's radius, which was `node_start`
    double node_start;
} ResizeTargets;

// Lists the ends at a node and at its twin, and protects the hidden members there. It looks for twins, so call it
// before anything moves.
ResizeTargets own_radius_find_targets(EditSession *session, uint32_t node, uint32_t twin, ResizeScope scope,
                                      OwnEndList *list);
