// Copy and paste: part of a scene as a scene of its own, and a scene added to the one being edited.
#pragma once

#include "edit/session/edit_session.h"

// The selected nodes, segments and faces, with the groups that they are in. The selection must not be empty.
// NULL when out of memory.
Scene *excerpt_take(const EditSession *session);

// Adds a scene's nodes and members with new ids, within the open step, and selects them. Each of its groups joins the
// one that has its name and adds, cuts or paints as it does, or else is made. Any of those that is hidden is shown.
// With the mirror on, an excerpt that keeps to one side is repeated on the other.
//
// It is shifted by as many steps as it takes for none of its nodes, or their mirror images, to land on a node that is
// already there, hidden or not. That may be none. With the mirror on, a step keeps its distance from the plane.
void excerpt_insert(EditSession *session, const Scene *excerpt, Vec3 step);

// For a file that is about to be added. A file keeps its coordinates, unless the scene already has every one of its
// nodes, at that place and with that radius. Then it is moved as a paste would be, and this returns true.
bool excerpt_step_off_original(const Scene *scene, Scene *file, Vec3 step);
