// The workspace's questions. Enter takes the first answer and Esc cancels.
#pragma once

#include "app.h"

void dialog_show(App *app);
