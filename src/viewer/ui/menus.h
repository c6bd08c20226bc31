// The menus along the top edge.
#pragma once

#include "viewer/app.h"

void menus_show(App *app);
