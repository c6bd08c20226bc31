// Dear ImGui under a finger: larger widgets, scrolling by a swipe, menus that unfold in place, and the screen's
// keyboard.
#pragma once

#include "viewer/ui/imgui/ui_draw.h"

#ifdef __cplusplus
extern "C" {
#endif

#include "viewer/window.h"

// It takes effect at the next frame.
void ui_set_touch(bool is_on);
bool ui_is_touch(void);

// Call it between frames. True if the input is part of a swipe that scrolls a panel, and so is for nothing else.
bool ui_take_swipe(const Input *input);

void ui_next_panel_from_top(void);

bool ui_has_text_field(void); // that has the keyboard

// A menu with a place of its own, which is opened by `opens` and not by a title. End it with ui_sheet_menu_end.
// Its size is in points.
bool ui_sheet_menu_begin(bool opens, Pixel corner, double width, double max_height);
void ui_sheet_menu_end(void);

#ifdef __cplusplus
}

namespace touch
{

// Makes rows tall enough for a finger, until PopStyleVar.
void push_row_spacing();

// A submenu beside its parent would not fit, and would open under the finger.
bool fold_begin(const char *label, bool enabled);
void fold_end();

// Each frame notes the field that has the keyboard, if any, and then has the window follow.
void note_field(uint32_t id, const char *label, const char *text);
void update_keyboard(Window *window);

} // namespace touch
#endif
