// Turns key events into commands, and into the number that is typed during a gesture.
//
// The window sends a letter or a digit as two events, its key and then its character, and punctuation as one.
#pragma once

#include "viewer/editor.h"

// Returns an APP_COMMAND for the caller to run, or ACTION_NONE.
Action keyboard_handle(Editor *editor, Input input);
