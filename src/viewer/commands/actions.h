// Runs a row of command_table.h on the editor.
#pragma once

#include "viewer/commands/bindings.h"
#include "viewer/editor.h"

// Does what an action's key would. An APP_COMMAND is returned for the caller to run; otherwise it returns ACTION_NONE.
Action editor_perform(Editor *editor, Action action);

// The same from a menu, where a FOLLOWS_TRAVEL gesture is only armed.
Action editor_choose(Editor *editor, Action action);
