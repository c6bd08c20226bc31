// The widgets of the timeline. Units are as in ui.h.
#pragma once

#include "viewer/input/input.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// A strip that fills the line and follows the mouse. The caller draws it, with ui_draw.h.
typedef struct {
    Pixel low, high, cursor;
    bool hovered, held;
    bool pressed, double_clicked; // in this frame
} UiTrack;
UiTrack ui_track(const char *id, double height);

// Lists something on the track in the control map.
void ui_track_mark(const char *label, Pixel at);

bool ui_play_button(bool playing);

// Fills the line with fitted text, and at its right a button. True when that was clicked.
bool ui_status_line(uint32_t color, const char *text, const char *button);

// Undoes a ui_same_line.
void ui_new_line(void);

#ifdef __cplusplus
}
#endif
