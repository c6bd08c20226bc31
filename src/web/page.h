// Every call from C to the page's scripts. page/bridge.js joins these names to theirs.
//
// This folder replaces viewer/window.c and base/os/process_posix.c. The few other differences ask platform_is_browser()
// or gl_is_es(). The renderer always takes its hardware path, since a read makes the tab wait.
//
//   page_process.c, page/threads.js        threads, as coroutines that yield every 12 ms; the main loop still blocks
//   page_window.c, page/input.js,
//     page/touch.js, page/clipboard.js     the window and its events
//   webgl/, page/graphics.js               OpenGL 3.3's names on WebGL 2, timer queries, and a lost context
//   page/files.js, page/recovery.js        files in memory, which become downloads or IndexedDB records
//   page/keyboard.js, page/glyphs.js       a phone's keyboard, and text in scripts that our font lacks
//   page/embed.js                          good manners inside another page
//   page/link.js                           the options in the address, or in a shared page
//   assemble_page.py                       puts the program, the scripts and the libraries' notices in one file
//
// `?controls` in the address turns on the map of controls that the tests read (viewer/ui/control_map.h).
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Those that wait suspend the calling thread, and let the browser and the other threads go on.
void page_pause(double seconds);
// The same, keeping count of whose turn it is. Any thread may call this one.
void page_give_way(double seconds);
// Waits for the next frame if one was drawn, and then until an event comes or the time is up.
void page_wait(double seconds);
// Calls page_thread_run, soon, on a stack that grows down from `stack_end`.
void page_thread_start(void *thread, void *stack_end);
void page_thread_run(void *argument);

// In the order of EVENT_FIELDS in page/input.js, and all doubles so that there is no padding to agree on.
typedef struct {
    double kind, input_kind, x, y, modifiers, seconds, button, wheel, slide_x, slide_y, spread, key, character, repeat;
    double by_finger, cancelled, path_count;
} PageEvent;

// If the event has paths, `paths` is set to them, one string after another, to release with free().
bool page_next_event(PageEvent *event, char **paths);
// The width and height in pixels, and the pixel ratio. The size is 0 while WebGL's context is lost.
void page_size(double size[3]);
void page_drew(void);
void page_set_title(const char *title);
void page_pick_files(const char *extensions, bool to_add);
// To release with free(). It may wait for the user's permission.
char *page_clipboard(void);
void page_set_clipboard(const char *text);
// To release with free(), or NULL when the link has no such option.
char *page_link_option(const char *name);
void page_share_option(const char *name, const char *value);
bool page_is_touched(void);
void page_show_keyboard(const char *label, const char *text);
void page_hide_keyboard(void);
void page_set_over_node(bool is_over);
double page_text_width(const char *text, int height);
void page_draw_text(const char *text, int width, int height, uint8_t *rgba);
// Replaces the editor with a message.
void page_fail(const char *message);

// WebGL contexts, of which 0 is none. Each thread has its own current one.
int page_context_create(bool on_screen);
void page_context_destroy(int context);
int page_context_use(int context); // returns the one before
// False too where the browser cannot say without waiting.
bool page_program_is_compiling(uint32_t program);

// A timer of the current context's work, which is stopped once that has been submitted.
void page_timer_start(uint32_t timer);
void page_timer_stop(void);
// Negative until the work is done.
double page_timer_seconds(uint32_t timer);
