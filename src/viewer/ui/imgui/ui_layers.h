// Rows for a list of layers, strips of buttons, and tabs. Units are as in ui.h.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *name, *note; // either may have come from a file
    uint32_t color;          // of its dot, which is a ring when it is hollow
    bool hollow, hidden, active;
} UiLayer;

typedef struct {
    bool pressed, double_clicked, eye_clicked;
    int dragged_by; // on the frame that it is dropped, how many rows down
} UiLayerEvents;

// A row for a ui_list.
UiLayerEvents ui_layer(UiLayer layer);

// Buttons that share the rest of the line. Returns the one that was clicked, or -1. Of those, `lit` and `disabled` have
// a bit for each.
int ui_button_strip(const char *const *labels, const char *const *tips, int count, unsigned lit, unsigned disabled);

// Tabs that share the line.
void ui_tabs(const char *const *labels, int count, int *chosen);

#ifdef __cplusplus
}
#endif
