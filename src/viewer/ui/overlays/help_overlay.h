// The hint line, and the list of all controls.
#pragma once

#include "viewer/editor.h"
#include "viewer/window.h"

void hint_line_draw(const Editor *editor, WindowSize size);

// True when its Close button was clicked.
bool help_show(WindowSize size);
