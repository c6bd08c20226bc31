// Tells a script, such as a window test, where the panel's controls are.
//
// When SEGMARCH_CONTROL_MAP names a file, every drawn frame replaces that file. Each line is "KIND X Y LABEL", with a
// control's middle in framebuffer pixels. The first is "cursor X Y", which shows how far the input has been taken.
// Without the variable, none of this does anything.
#pragma once

#include "viewer/input/input.h"

#ifdef __cplusplus
extern "C" {
#endif

// A button is whatever can be clicked now.
typedef enum { CONTROL_BUTTON, CONTROL_FIELD, CONTROL_TEXT } ControlKind;

void control_map_start(void);
void control_map_stop(void);

void control_map_begin_frame(Pixel cursor);
// The "##" that hides a label is left out.
void control_map_add(ControlKind kind, const char *label, Pixel middle);
void control_map_write(void);

#ifdef __cplusplus
}
#endif
