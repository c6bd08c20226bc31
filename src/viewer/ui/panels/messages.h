// Cards down the left edge, which say things and offer things without stopping the work.
#pragma once

#include "viewer/app.h"

void messages_show(App *app);
