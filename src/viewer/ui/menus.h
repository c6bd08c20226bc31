// The menus along the top edge.
#pragma once

#include "viewer/app.h"

void menus_show(App *app);

// Within a menu that is open: each of them as a submenu.
void menus_show_as_one(App *app);
