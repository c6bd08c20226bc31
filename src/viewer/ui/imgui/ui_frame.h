// Starting Dear ImGui, giving it input, and drawing its frames.
#pragma once

#include <math.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "viewer/window.h"

// The window's context must be current from start to stop. With a NULL window, frames are laid out but cannot be drawn.
void ui_start(Window *window);
void ui_stop(void);
// Makes its shader, buffers and font texture again.
void ui_renew_objects(void);

// A frame takes one input at most, so that none is lost however many arrive at once. Follow each with a frame whose
// `input` is NULL, which lets go of the key.
// With `ignores_mouse`, the panels see no cursor.
void ui_begin_frame(WindowSize size, const Input *input, bool ignores_mouse);
void ui_end_frame(bool draw);

bool ui_wants_mouse(void);
bool ui_is_busy(void); // a field or a slider is in use
// The keyboard is on its way to a field, which takes a frame or two more. What is typed meanwhile would be lost.
bool ui_focus_is_moving(void);

#ifdef __cplusplus
}
#endif
