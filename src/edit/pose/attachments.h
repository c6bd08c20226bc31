// Loose pieces that rest on a limb, such as eyes, cuts and paint, and so travel with it. scene/poses/resting.h has the
// rule.
#pragma once

#include "edit/session/drag_set.h"

// Whether moving the selection takes its attachments along. One node or one segment moves alone, so that it can be
// pulled clear of what it touches.
static inline bool attachments_follow_selection(const EditSession *session)
{
    size_t count = session->selection.nodes.count;
    return count > 2 && count < session->scene->node_count;
}

// Adds to a drag set the pieces that rest on its nodes, hidden or not, and those that rest on them in turn. Each takes
// the weight and the bone of its carrier. `joint` is the node that the limb turns about, or NO_INDEX. Call it before
// anything has moved.
void attachments_take(DragSet *drag_set, EditSession *session, uint32_t joint);
