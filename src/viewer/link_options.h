// How a scene is shown, beyond what its file says: the options in a page's link, which a shared page holds too.
#pragma once

#include "viewer/app.h"

// Call it once the link's scene is open. A bad value gets a notice, and is passed over.
void link_options_apply(App *app);

// Downloads a page with the scene, and with the options that show it as it is shown now.
void link_options_share(App *app, const char *name);
