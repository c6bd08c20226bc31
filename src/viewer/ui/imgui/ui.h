// The Dear ImGui widgets that the panels use, callable from C.
//
// Positions are in framebuffer pixels. Sizes are in points, which keep their size on any screen. Colours are 0xRRGGBB.
// Text that came from a file is safe anywhere but in a label or an id.
#pragma once

#include "viewer/ui/imgui/ui_draw.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "base/report.h"

bool ui_is_dragging(void); // a slider or a picker
bool ui_menu_is_open(void);
void ui_close_menus(void);

typedef struct {
    Pixel at;
    double pivot_x, pivot_y;  // which point of the panel is there, from 0 to 1
    double width, max_height; // a width of 0 fits the contents
    bool compact, in_front, ignores_mouse;
} UiPlace;

// Every begin needs its end, except that those which return false need none.
void ui_panel_begin(const char *id, UiPlace place);
double ui_panel_end(void); // gives its height in pixels
bool ui_menu_begin(const char *label);
void ui_menu_end(void);
bool ui_submenu_begin(const char *label, bool enabled);
void ui_submenu_end(void);
bool ui_combo_begin(const char *id, const char *shown); // fills the line, and holds menu items
void ui_combo_end(void);
bool ui_columns_begin(const char *id, int count);
void ui_next_column(void);
void ui_columns_end(void);

// Widgets between these two are dimmed and inert if `disabled` is set, and so keep their place when they do not apply.
void ui_disabled_begin(bool disabled);
void ui_disabled_end(void);

// A drop-down list that fills the line. True when the user has picked another of the `items`.
bool ui_choice(const char *id, const char *const *items, int count, int *chosen);

// A scrolling list that draws only the rows in sight. `reveal` is a row to scroll to, or -1.
typedef struct {
    const char *id;
    int count, rows_shown, reveal;
    void (*draw_row)(void *context, int row);
    void *context;
} UiList;
void ui_list(UiList list);

// The next widget goes beside the last: at `x` from the panel's edge, or right after it when that is 0.
void ui_same_line(double x);
// Of the next widget. A negative width leaves that much of the line, and 0 takes the rest.
void ui_next_width(double width);
void ui_separator(void);
void ui_space(double height);

void ui_text(uint32_t color, const char *format, ...) PRINTF_LIKE(2);
// One line. Like a row or a pair, it ends in an ellipsis if it does not fit, and then has the whole as a tooltip.
void ui_fitted_text(uint32_t color, const char *text);
void ui_wrapped_text(uint32_t color, const char *text);
// A dim name, and a value at the right of the line.
void ui_pair(const char *name, const char *value);
void ui_title(const char *text);
// Dim text level with the widget that follows it at `x`.
void ui_label(const char *text, double x);
// For the last widget.
void ui_tooltip(const char *text);
void ui_scroll_down_to_last(void); // if it is below the bottom of its panel

// Each is true when it was clicked or changed.
typedef enum { UI_BUTTON_PLAIN, UI_BUTTON_FLAT, UI_BUTTON_LIT } UiButtonKind;
bool ui_button(const char *label, UiButtonKind kind);
bool ui_menu_item(const char *label, const char *shortcut, bool checked, bool enabled);
bool ui_checkbox(const char *label, bool *value);
bool ui_slider(const char *id, double *fraction);
bool ui_swatch(const char *id, uint32_t color, int left_in_row); // counting this one; they shrink to fit the line
bool ui_color_picker(const char *id, uint32_t *color);
void ui_progress(double fraction);

// A heading that folds, with a note at its right. True while it is open. What follows it in the panel has ids of its
// own, so two sections may use the same label.
bool ui_section(const char *label, const char *note, bool starts_open);
void ui_open_section(const char *label); // of the current panel
// The same, for a caller that keeps the state.
void ui_heading(const char *label, const char *note, bool *open);

typedef struct {
    bool clicked, double_clicked; // the second click of a pair is only the latter
    Pixel start;                  // the middle of its left edge
} UiRow;
UiRow ui_row(const char *text, uint32_t color, double indent, bool selected);

// The bare widget, which writes to `text` at every keystroke. field.h has the fields that edit a value.
typedef struct {
    uint32_t id;
    Pixel low, high;
    bool changed, entered; // by the user, in this frame
} UiField;
UiField ui_text_field(const char *id, char *text, size_t capacity, bool take_focus);

uint32_t ui_id(const char *id); // of a widget in the current panel; never 0
bool ui_has_keyboard(uint32_t id);
void ui_leave_field(void); // takes the keyboard from any field, at the start of the next frame

#ifdef __cplusplus
}
#endif
