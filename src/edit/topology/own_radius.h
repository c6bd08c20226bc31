// Segments whose radii are their own, so that thickening one does not taper its neighbours.
#pragma once

#include "edit/session/edit_session.h"

typedef enum { OWN_RADIUS_NO_SEGMENT, OWN_RADIUS_NOT_ALL, OWN_RADIUS_ALL } OwnRadiusState;

// Whether the selected segments have them.
OwnRadiusState own_radius_state(const EditSession *session);

// Gives the selected segments and their mirror images the radii that they are drawn with as their own, or hands them
// back to their nodes'. It works within the session's open step.
void own_radius_set(EditSession *session, bool own);

// Resizing a selected node sets the ends there of the selected segments that have their own radii, and the node's
// radius unless all of them have. Where no segment is selected it sets the node's, or else, if no segment would show
// that, every segment's end.

typedef struct {
    uint32_t segment;
    int end;
    double share; // of the radius that is being set, so that the ends keep their proportions
} OwnEnd;

// Starts zeroed. Free `ends`.
typedef struct {
    OwnEnd *ends;
    size_t count, capacity;
} OwnEndList;

// The radius, as drawn, that resizing a node starts from.
double own_radius_at(const EditSession *session, uint32_t node);

// Lists the ends that resizing a node sets, with their mirror images at its twin. Returns whether it sets the node's.
bool own_radius_list_ends(EditSession *session, uint32_t node, uint32_t twin, OwnEndList *list);
