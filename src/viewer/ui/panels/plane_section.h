// The panel's list of planes, and the settings of the chosen one.
#pragma once

#include "viewer/app.h"

void plane_section_show(App *app, bool starts_open);
