// The hint line, and the list of all controls.
#pragma once

#include "viewer/app.h"

void hint_line_draw(const App *app);
void help_show(App *app);
