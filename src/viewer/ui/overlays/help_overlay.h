// The hint line, and the list of all controls.
#pragma once

#include "viewer/editor.h"
#include "viewer/window.h"

void hint_line_draw(const Editor *editor, WindowSize size);

struct App;

// The controls, or the self-test while it runs or has a report. True when the Close button was clicked.
bool help_show(struct App *app);
