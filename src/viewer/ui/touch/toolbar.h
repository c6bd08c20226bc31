// The bars of tools. They take their own input, since Dear ImGui sees none during a gesture.
#pragma once

#include "viewer/app.h"

enum { TOOLBAR_MARGIN = 6, TOOLBAR_THICKNESS = 54, TOOLBAR_ROOM = TOOLBAR_THICKNESS + 2 * TOOLBAR_MARGIN }; // in points

// Upright they lie along the top and the bottom, and otherwise down the sides.
static inline bool toolbar_is_upright(WindowSize size)
{
    return size.height >= size.width;
}

// Without `draw` it only lists the tools in the control map.
void toolbar_show(const App *app, bool draw);

// False if the input is not for them.
bool toolbar_take_input(App *app, const Input *input);
