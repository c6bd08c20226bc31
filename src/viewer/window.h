// The window and its OpenGL context. Only window.c sees GLFW; in a browser, web/page_window.c takes its place.
#pragma once

#include "base/report.h"
#include "viewer/input/input.h"

#include <stddef.h>
#include <stdint.h>

typedef struct Window Window;

// A size of 0 by 0 picks one that suits the screen. The context is made current and loaded. NULL on failure.
// With a NULL title it is never shown, and serves only for its context.
Window *window_create(int width, int height, const char *title, Error *error);
void window_destroy(Window *window);

typedef enum {
    EVENT_INPUT,
    EVENT_DROP,
    EVENT_ADD, // like a drop, but of one file to add to the scene
    EVENT_CLOSE,
    EVENT_REDRAW,
    EVENT_NEW_CONTEXT, // OpenGL's context was lost, with all its objects, and has come back empty
    EVENT_HIDDEN,      // a page is out of sight or being left, and may never run again
} EventKind;

typedef struct {
    EventKind kind;
    Input input;
    const char *paths; // what was dropped, one string after another; valid until the next wait
    size_t path_count;
} Event;

// Gathers events. If there are none it sleeps until one comes or the time, which may be 0 or infinite, is up.
void window_wait(Window *window, double seconds);

// Gives them in order, each with the cursor where it was at the time. A run of movements comes as its last.
bool window_next_event(Window *window, Event *event);

typedef struct {
    int width, height; // of the framebuffer; 0 when the window is minimised
    double scale;      // its pixels to a point
} WindowSize;

WindowSize window_size(const Window *window);
void window_set_title(Window *window, const char *title);
void window_swap(Window *window);

// Brings up the system's own file picker, whose choice comes as EVENT_DROP or EVENT_ADD. False if there is none.
bool window_pick_files(Window *window, const char *extensions, bool to_add);

// The text stays valid until the clipboard is next used.
const char *window_clipboard(Window *window);
void window_set_clipboard(Window *window, const char *text);

// The rest of this block is for a web page. window_desktop.c does nothing for each.

// The value of an option in a page's link, valid until the next call. NULL when there is none, as on the desktop.
const char *window_link_option(Window *window, const char *name);
// Gives the next page that is shared an option of its own.
void window_share_option(Window *window, const char *name, const char *value);

// Whether the user's usual pointer is a finger.
bool window_is_touched(const Window *window);
// Brings up the screen's keyboard for a field, or with a NULL label puts it away. Its keys come `by_finger`.
void window_show_keyboard(Window *window, const char *label, const char *text);
// Whether a drag from the cursor would move a node, and so must not scroll the page around an embedded picture.
void window_set_over_node(Window *window, bool is_over);

// Text in the system's own fonts, on a line of `height` pixels. The width is negative where there are none to be had.
double window_text_width(const char *text, int height);
// In white, with straight alpha. It is squeezed if it is wider than `width`.
void window_draw_text(const char *text, int width, int height, uint8_t *rgba);

// A second OpenGL context, for another thread to draw off screen with. Create and destroy it on the window's thread,
// while the window is there. NULL on failure.
typedef struct SpareContext SpareContext;
SpareContext *spare_context_create(Error *error);
void spare_context_destroy(SpareContext *context);

// Makes it this thread's context. NULL gives the thread back the one that it had.
void spare_context_use(SpareContext *context);
