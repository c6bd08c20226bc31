// The workspace's questions. Enter takes the first answer and Esc cancels.
#pragma once

#include "viewer/app.h"

void dialog_show(App *app);
