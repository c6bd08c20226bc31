// What a command says on standard error: notes, warnings and progress. Results go to standard output with printf.
#pragma once

#include "base/report.h"

// One line, with any text from a file made harmless.
void console_note(const char *format, ...) PRINTF_LIKE(1);

// Sends each warning to console_note.
Warnings console_warnings(void);

typedef struct {
    const char *label;
    double started_s, drawn_s;
    int percent; // as last drawn; -1 until the work has proved slow
    bool terminal;
} ProgressBar;

// The bar appears only once the work has proved slow. Away from a terminal it is a line every few seconds.
// `label` is like "Rendering". Finish every bar that was started, whether or not the work succeeded.
Progress progress_bar_start(ProgressBar *bar, const char *label);
void progress_bar_finish(ProgressBar *bar);
