// All that is drawn over the 3D picture.
#pragma once

#include "viewer/app.h"
#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/imgui/ui_frame.h"

// One frame, which takes one input or none, and is shown only if `draw` is set.
void panel_frame(App *app, const Input *input, bool draw);
