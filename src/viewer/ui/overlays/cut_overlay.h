// The outlines of cuts, and the planes with their handles, drawn over the picture.
#pragma once

#include "viewer/editor.h"

void cut_overlay_draw(const Editor *editor);
