// The editor's one entry point for input events.
#pragma once

#include "viewer/editor.h"

// Returns the APP_COMMAND that a key asks for, for the caller to run, or ACTION_NONE.
Action editor_handle(Editor *editor, Input input);
