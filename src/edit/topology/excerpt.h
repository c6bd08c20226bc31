// Copying part of a scene out as a scene of its own, and a scene in, as copy and paste do.
#pragma once

#include "edit/session/edit_session.h"

// The selected nodes and segments, with the groups that they are in. NULL when out of memory.
Scene *excerpt_take(const EditSession *session);

// Adds a scene's nodes and segments shifted, with new ids, within the open step, and selects them. Each of its
// groups joins the one that has its name and cuts or adds as it does, or else is made. With the mirror on, one that
// keeps to a side is repeated on the other.
void excerpt_insert(EditSession *session, const Scene *excerpt, Vec3 shift);
