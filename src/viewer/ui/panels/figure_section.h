// The controls for figures and screenshots.
#pragma once

#include "viewer/app.h"

// For the View menu.
void figure_menu_items(App *app);

// For the inspector. It shows, with a line above it, only once the menu has asked for it.
void figure_section_show(App *app);

// For the screenshot dialog.
void figure_screenshot_options(App *app);
