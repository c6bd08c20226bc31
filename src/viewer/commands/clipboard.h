// Copy and paste, as the text of a .seg file. The window carries that to and from the system. Both tell the user.
#pragma once

#include "viewer/editor.h"

// Appends the selection, which must not be empty. False on failure.
bool clipboard_copy(Editor *editor, Text *text);

// One step of undo. It takes the text of any format that can be told by its content.
void clipboard_paste(Editor *editor, const char *text);
