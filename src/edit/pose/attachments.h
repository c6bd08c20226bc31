// Loose pieces that rest on a limb, such as eyes and cuts, and so travel with it.
//
// A piece rests on the solid capsule that it lies deepest in, of those thicker than itself; a cut may be of any size.
// So a belly that also touches a thigh stays with the trunk, and a head does not follow its eye.
#pragma once

#include "edit/session/drag_set.h"

enum { ATTACHMENT_MAX_NODES = 200 };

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
