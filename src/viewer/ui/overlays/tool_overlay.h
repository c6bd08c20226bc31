// The cursors of Sketch and of the eyedropper.
#pragma once

#include "viewer/editor.h"

void tool_overlay_draw(const Editor *editor);
