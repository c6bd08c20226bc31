// Edits of groups and planes that both the commands and the panel make.
#pragma once

#include "viewer/editor.h"

// Removes the chosen plane.
void group_action_remove_plane(Editor *editor);

// As editor_commit, but it takes the step back if it has left a group's blend over the budget. False if it failed.
bool group_action_commit(Editor *editor, const char *name);
