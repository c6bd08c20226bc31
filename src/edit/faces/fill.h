// Fill: faces that span the selected nodes. It keeps to the contract of edit.h.
#pragma once

#include "edit/faces/outlines.h"
#include "edit/session/edit_session.h"

typedef enum {
    FILL_DONE,
    FILL_TOO_FEW,  // nodes, or for a web tips
    FILL_TOO_MANY, // more than POLYGON_MAX_NODES in an outline
    FILL_IN_LINE,
    FILL_NOTHING_NEW, // faces span it already
    FILL_NOT_JOINED,  // no path of segments joins a web's tips
} FillOutcome;

// Fills each outline that the selection's segments and rim sides close. One inside another is a hole. If they close
// none, it fills a tour of the nodes (see outlines.h). The faces are like one that they border, or else have the radii
// of their nodes.
FillOutcome fill_selection(EditSession *session);

typedef struct {
    bool is_membrane; // the faces go in a group with no blend
    double radius;    // a membrane's own, unless it is 0
    bool has_holes;   // an outline inside an earlier one is a hole in that
    bool may_overlap; // an outline that faces span in part gets the faces that it lacks, rather than none
} FillOptions;

// Spans outlines, and their mirror images, and selects the faces. An outline that is its own image gets a node wherever
// it crosses the mirror, so that its faces are symmetric too.
FillOutcome fill_outlines(EditSession *session, Outlines *outlines, FillOptions options);
