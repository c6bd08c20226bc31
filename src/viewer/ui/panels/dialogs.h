// The workspace's questions. Enter takes the first answer and Esc cancels.
//
// Nothing in a dialog moves while it is used: text that can change gets one line, or a box of fixed height.
#pragma once

#include "viewer/files/workspace.h"
#include "viewer/window.h"

// `key` is the one that was pressed in this frame, or 0.
void dialog_show(Workspace *workspace, WindowSize size, int key);
