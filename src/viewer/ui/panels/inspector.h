// The panel at the right edge: the scene, the selection, the contacts, and whichever teaching views are on.
#pragma once

#include "viewer/app.h"

void inspector_show(App *app);

// The width in points of the strip that it takes down the right of the window. It has none in a tiny one.
double inspector_reach(const App *app);
