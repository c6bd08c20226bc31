// What the keys, menus and buttons do to the editor.
#pragma once

#include "editor.h"

// Does what an action's key would. Returns the action if it is the window's business, or else ACTION_NONE.
Action editor_perform(Editor *editor, Action action);
