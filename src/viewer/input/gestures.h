// Turns input events into clicks, drags and actions.
#pragma once

#include "viewer/editor.h"

// Returns the action of a key that is the window's business, or ACTION_NONE.
Action editor_handle(Editor *editor, Input input);
