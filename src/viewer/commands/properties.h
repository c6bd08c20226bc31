// The values that the panel shows and lets one type. Setting one leaves the step open, so that a slider's whole drag
// can be one step: end it with editor_commit.
#pragma once

#include "edit/topology/own_radius.h"

// Starts zeroed.
typedef struct {
    Vec3 center;
    double radius;  // as drawn; NaN when they differ
    uint32_t color; // of the node picked last
    OwnRadiusState own_radius;
    int32_t type; // of the node picked last
    bool has_mixed_colors, has_mixed_types, has_path;
    double path_length;
    // The state that the summary was computed from.
    uint64_t serial, revision, selection_revision;
} SelectionSummary;

// Does little when nothing has changed. The selection must not be empty.
void summary_update(SelectionSummary *summary, const EditSession *session);

// Between the two selected nodes of a summary that is up to date, as shortest_path_between. NaN during a gesture.
double summary_path_length(SelectionSummary *summary, const EditSession *session);

void property_set_radius(EditSession *session, double radius);
void property_set_color(EditSession *session, uint32_t color);

// These two fail, changing nothing, when the mirror, a hidden group or the scene's limits stand in the way.

// Moves the selection until its centre has that coordinate.
bool property_set_center(EditSession *session, int axis, double value, Error *error);
// Of the one selected segment. It moves the second end, or the first if only the second is on the mirror.
bool property_set_segment_length(EditSession *session, double length, Error *error);

// The caller checks the blend budget.
void property_set_blend(EditSession *session, double blend);
