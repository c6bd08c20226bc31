// Tells a test or a script where the panel's controls are.
//
// When SEGMARCH_CONTROL_MAP names a file, every drawn frame replaces that file. Each line is "KIND X Y LABEL", with a
// control's middle in framebuffer pixels. The first is "cursor X Y", which shows how far the input has been taken.
// Without the variable or a listener, none of this does anything.
#pragma once

#include "viewer/input/input.h"

#ifdef __cplusplus
extern "C" {
#endif

// In the file, all that can be clicked is a "button".
typedef enum {
    CONTROL_TEXT, // or a disabled control
    CONTROL_FIELD,
    CONTROL_BUTTON,
    CONTROL_ROW,     // of a scrolling list
    CONTROL_MENU,    // opens a menu, a submenu or a drop-down list
    CONTROL_ITEM,    // of one of those
    CONTROL_SECTION, // a heading that folds, or a tab
} ControlKind;

typedef struct {
    ControlKind kind;
    const char *label; // the "##" that hides a label is left out, as is the one that tells two buttons apart
    Pixel middle;
    const char *value; // the text of a field or a drop-down list, "open" for an open section, or NULL
    unsigned id;       // Dear ImGui's, or 0. Of two controls that share one, only the first can be clicked.
} Control;

void control_map_start(void);
void control_map_stop(void);

// For a test in the same process: `listener` gets each control of each frame, after a NULL that starts the frame.
void control_map_listen(void (*listener)(const Control *control));

void control_map_begin_frame(Pixel cursor);
void control_map_add(Control control);
void control_map_write(void);

#ifdef __cplusplus
}
#endif
