// The panel at the right edge: the scene, the selection, the contacts, and whichever teaching views are on.
#pragma once

#include "app.h"

void inspector_show(App *app);
