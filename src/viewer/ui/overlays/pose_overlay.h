// What is drawn over the picture for posing: pins, a root that was set, the chain being bent and a soft selection.
#pragma once

#include "viewer/editor.h"

void pose_overlay_draw(const Editor *editor);
