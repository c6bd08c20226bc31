// Edits of the scene's planes, and of its up axis. Each works within the session's open step.
#pragma once

#include "edit/session/edit_session.h"

// The plane that takes away what is below it, or NO_INDEX.
uint32_t plane_edit_find_base(const Scene *scene);

// Adds such a plane, a little above the lowest point. False, having done nothing, when there is nothing solid or no
// room for another plane.
bool plane_edit_add_base(EditSession *session);

// Adds a plane that takes away the far end of the shape in a direction along an axis. It fails as the above does.
bool plane_edit_add(EditSession *session, Vec3 normal);

// Turns a plane to face along an axis, at the far end of the shape in that direction.
void plane_edit_face(EditSession *session, uint32_t plane, Vec3 normal);

void plane_edit_set_offset(EditSession *session, uint32_t plane, double offset);
void plane_edit_remove(EditSession *session, uint32_t plane);

void plane_edit_set_z_up(EditSession *session, bool z_up);
