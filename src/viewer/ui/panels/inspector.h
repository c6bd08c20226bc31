// The side panels: which sections they hold, and in what order.
#pragma once

#include "viewer/app.h"

void inspector_show(App *app);

// The width in points of the strip that they take down the right of the window. It is 0 in a tiny one.
double inspector_width(WindowSize size);
