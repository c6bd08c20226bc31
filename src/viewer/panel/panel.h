// All that is drawn over the 3D picture.
#pragma once

#include "app.h"
#include "ui.h"
#include "ui_frame.h"

// One frame, which takes one input or none, and is shown only if `draw` is set.
void panel_frame(App *app, const Input *input, bool draw);
