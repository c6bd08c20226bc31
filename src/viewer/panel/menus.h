// The menus along the top edge.
#pragma once

#include "app.h"

void menus_show(App *app);
