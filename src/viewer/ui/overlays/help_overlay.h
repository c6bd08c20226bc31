// The hint line, and the list of all controls.
#pragma once

#include "viewer/input/hints.h"
#include "viewer/window.h"

void hint_line_draw(const Editor *editor, WindowSize size);
// `low` is its top left corner. It drops hints until it fits.
void hint_line_draw_at(Hints hints, Pixel low, double width_px, double scale);

struct App;

// The controls, or the self-test while it runs or has a report. True when the Close button was clicked.
bool help_show(struct App *app);
