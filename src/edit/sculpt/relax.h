// Evens chains out, within the session's open step.
#pragma once

#include "edit/session/edit_session.h"

// Spaces the nodes of each selected chain evenly and eases its kinks, while radii stay where they were along it. Ends,
// branch points and pinned nodes do not move. False when no selected node lies within a chain.
bool relax_selection(EditSession *session);
