// The real program, in a real window on a display of its own, driven with xdotool. Whatever waits in vain fails the
// test.
#pragma once

#include "base/os/platform.h"
#include "program.h"

#include <sys/types.h>

// The setup and the teardown of a group of tests.
int driver_start_display(void **state);
int driver_stop_display(void **state);

// Those of each test, which gets a state folder of its own.
int driver_prepare(void **state);
int driver_kill(void **state);

// driver_open("bone.seg", path, "--size", "640x480") starts segmarch with the arguments, and waits for the title.
#define driver_open(title, ...) driver_open_words(title, (const char *[]){SEGMARCH_PROGRAM, __VA_ARGS__, NULL})
void driver_open_words(const char *title, const char *const *words);

// Presses Ctrl+Q, and checks that the program ends well.
void driver_quit(void);

// Starts a program without waiting for it, and ends one, if `process` is not 0. The latter returns 0.
pid_t driver_spawn(const char *const *words);
int driver_end(pid_t *process, int signal);

// The window's id, for xdotool.
const char *driver_window(void);
pid_t driver_process(void);
// What the program has written to standard error.
const char *driver_log(void);

// `title` is a regular expression for what comes before " - segmarch".
bool driver_title_is(const char *title);

// These wait for the control with that label, wherever it is, and for all earlier input to have been taken. Of two
// with one label they use the one drawn last. Buttons, menus, their items, headings and rows can all be clicked.
void driver_click(const char *label);
// Replaces a field's text, and leaves the keyboard in it.
void driver_type_in(const char *label, const char *text);

// Whether any text or label that the panel shows now has this in it.
bool driver_shows(const char *part);

// One call sends its events back to back, so the viewer often gets them in one batch.
#define xdotool(...)                                                                                                   \
    program_run((RunOptions){0}, (const char *[]){"sh", "-c", scratch_printf("xdotool " __VA_ARGS__), NULL})

#define wait_until(condition)                                                                                          \
    for (double deadline_ = platform_seconds() + DRIVER_PATIENCE_SECONDS; !(condition);)                               \
    driver_pause(deadline_, #condition)

enum { DRIVER_PATIENCE_SECONDS = 120 };
void driver_pause(double deadline_s, const char *awaited);
