// What takes away, drawn over the picture: the ghosts of cuts, and the planes with their handles.
#pragma once

#include "viewer/editor.h"

void cut_overlay_draw(const Editor *editor);
