// The editor in MODE_SKETCH and MODE_EYEDROPPER: these run the tools at the cursor, and tell the user what came of it.
#pragma once

#include "viewer/editor.h"

void sketch_mode_begin(Editor *editor, Pixel from);
void sketch_mode_finish(Editor *editor);

// Multiplies the size of the pen or the brush, by so many steps.
void sketch_mode_resize(Editor *editor, double steps);

// The surface's colour under the cursor, before it is lit. False when there is no surface there.
bool eyedropper_sample(const Editor *editor, uint32_t *color);

// Gives that colour to the selection, unless the brush is in hand. The brush takes it in any case.
void eyedropper_finish(Editor *editor);
