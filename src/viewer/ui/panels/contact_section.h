// The panel's list of the places where segments meet.
#pragma once

#include "viewer/app.h"

void contact_section_show(App *app, bool starts_open);
