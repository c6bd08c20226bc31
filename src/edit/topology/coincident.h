// No step leaves copies stacked on each other. Edits note what might coincide, and the commit merges what does.
#pragma once

#include "edit/session/edit_session.h"

// Notes a new node that was made on top of another, by an extrusion, a copy or a pattern. NO_INDEX is ignored.
void coincident_note_copy(EditSession *session, uint32_t node);

// Notes two mirror twins that have met on the plane.
void coincident_note_twins(EditSession *session, uint32_t node, uint32_t twin);

// Merges the noted twins that are still together, extrusions of no length, and copies that lie on a segment or a node
// of the same group and radii. If that leaves none of the copies, the open step is cancelled.
void coincident_merge(EditSession *session);
