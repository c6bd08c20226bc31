// Smooth, which can be done again more finely or coarsely until anything else is edited or selected.
#pragma once

#include "edit/session/edit_session.h"

#define SMOOTH_LEAST_DEGREES 0.5
#define SMOOTH_MOST_DEGREES 30.0

// Starts zeroed.
typedef struct {
    double degrees;                                   // at each new joint; 0 for the default
    Selection originals;                              // what the last Smooth began with
    uint64_t shape_serial, state, selection_revision; // as it left them
    bool mirror;                                      // likewise
    uint32_t new_nodes;                               // that it added
} SmoothTool;

typedef enum { SMOOTH_DONE, SMOOTH_NO_CHAIN, SMOOTH_FAILED } SmoothOutcome;

// Smooths the selection, and commits that as one step.
SmoothOutcome smooth_tool_apply(SmoothTool *tool, EditSession *session, Error *error);

bool smooth_tool_can_adjust(const SmoothTool *tool, const EditSession *session);

// Replaces that step.
bool smooth_tool_adjust(SmoothTool *tool, EditSession *session, double degrees, Error *error);

double smooth_tool_degrees(const SmoothTool *tool);
void smooth_tool_release(SmoothTool *tool);
