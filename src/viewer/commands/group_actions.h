// What the keys and the panel do to groups and planes. Each is one step of undo, and tells the user what came of it.
#pragma once

#include "viewer/editor.h"

// For the rows of GROUP_PARTS.
void group_action_perform(Editor *editor, Action action);
bool group_action_needs_selection(Action action);

// The chosen one.
void group_action_remove_plane(Editor *editor);

// As editor_commit, but it takes the step back if it has left a group's blend over the budget. False if it failed.
bool group_action_commit(Editor *editor, const char *name);
