// The editor on a phone or a tablet: two toolbars, one menu, and the panel as a sheet. The picture makes room for the
// sheet, which so covers none of it.
#pragma once

#include "viewer/app.h"

// Sizes the editor's view, and says how much of it the toolbars cover.
void touch_screen_place_view(App *app, bool shows_sheet);

// The ground beside the picture, and the line that says what a finger will do.
void touch_screen_draw(const App *app, bool has_hints);

// The sheet, or else the timeline.
void touch_screen_show_panels(App *app, bool shows_sheet);
void touch_screen_show_menu(App *app);
