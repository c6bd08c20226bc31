// The panel's list of groups, and the settings of the active one.
#pragma once

#include "viewer/app.h"

void group_section_show(App *app, bool starts_open);
