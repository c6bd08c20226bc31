// No step leaves copies stacked on each other. Edits note what might coincide, and the commit merges what does.
#pragma once

#include "edit/session/edit_session.h"

// Merges the noted twins that are still together, extrusions of no length, and copies that lie on an edge or a node
// of the same group and radii. If that leaves none of the copies, the open step is cancelled.
void coincident_merge(EditSession *session);
