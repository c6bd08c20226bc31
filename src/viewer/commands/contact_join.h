// Joining the segments at one place, as one step of undo.
#pragma once

#include "viewer/editor.h"

// Of the editor's contacts up to the kind `last`, the one whose marker is under the cursor, or NULL.
const Contact *contact_under_cursor(const Editor *editor, ContactKind last);

// The contact between the selected segments or lone somata, when those are two; otherwise NULL.
const Contact *contact_of_selection(const Editor *editor);

// Joins one of the editor's contacts, with the others at its place and those at its mirror image. It selects the joint.
void contact_join(Editor *editor, Contact contact);
