// How a finger differs from the mouse.
//
// It has no cursor between touches, and no keys. So a gesture that a button or a menu starts outlasts each touch: any
// number of drags steer it, until it is confirmed or cancelled. A second finger takes back the drag of the first.
#pragma once

#include "viewer/editor.h"

// False if the event is to be taken as the mouse's. It may have changed it.
bool finger_handle(Editor *editor, Input *input);
