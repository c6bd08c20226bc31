// Edits about the plane X = 0, for what was built with the mirror off. They work within the session's open step, on the
// selection or else on the whole scene, whether the mirror is on or not.
#pragma once

#include "edit/session/edit_session.h"

// Gives every shown node, segment and face a mirror image. A node near the plane is put on it. A node that
// already has a rough counterpart moves that into place: the side of the node picked last leads, or the fuller side.
void symmetry_complete(EditSession *session);

// Moves each node to its mirror image, with its attachments as in a move. False when hidden segments lock some.
bool symmetry_flip(EditSession *session);
