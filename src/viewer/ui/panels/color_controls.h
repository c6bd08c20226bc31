// A colour's field, with the swatches of the palette and of the recent colours under it.
#pragma once

#include "viewer/editor.h"
#include "viewer/ui/field.h"

typedef struct {
    const char *id;
    bool mixed;          // there are several colours, and `color` is only one of them
    bool has_eyedropper; // its colour would go to the same place
} ColorControls;

// True when the user has changed `color`.
bool color_controls_show(Editor *editor, Form form, ColorControls controls, uint32_t *color);

// Call in every frame. It lists the colour that was chosen as recent, once the mouse has let go of the picker.
void color_controls_settle(Editor *editor);
