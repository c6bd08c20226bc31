// The side panels: which sections they hold, and in what order.
#pragma once

#include "viewer/app.h"

void inspector_show(App *app);

// The width in points of the strip that they take down the right of the window. It is 0 in a tiny one.
double inspector_width(WindowSize size);

// The same sections in three pages, for a panel that the caller has begun.
typedef enum { INSPECTOR_SELECTION, INSPECTOR_GROUPS, INSPECTOR_SCENE } InspectorPage;
void inspector_show_page(App *app, InspectorPage page);
