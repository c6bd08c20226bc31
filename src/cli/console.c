#include "cli/console.h"

#include "base/os/platform.h"

#include <math.h>
#include <stdarg.h>

enum { BAR_CELLS = 30, BAR_LINE_WIDTH = 72 };

static const double slow_after_s = 1, terminal_interval_s = 0.1, log_interval_s = 5;

// Whether the terminal's current line holds a bar, which a note must wipe first.
static bool bar_on_screen;

static void wipe_bar(void)
{
    if (bar_on_screen)
        (void)fprintf(stderr, "\r%*s\r", BAR_LINE_WIDTH, "");
    bar_on_screen = false;
}

void console_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Message line = message_format_list(format, arguments);
    va_end(arguments);
    wipe_bar();
    (void)fprintf(stderr, "%s\n", line.text);
}

static void emit_warning(void *context, const char *line)
{
    (void)context;
    console_note("%s", line);
}

Warnings console_warnings(void)
{
    return (Warnings){.emit = emit_warning};
}

static void draw_bar(const ProgressBar *bar, double fraction, double elapsed_s)
{
    char cells[BAR_CELLS + 1] = "", left[32] = "", line[BAR_LINE_WIDTH + 1] = "";
    for (int i = 0; i < BAR_CELLS; i++)
        cells[i] = i < (int)(fraction * BAR_CELLS) ? '#' : '.';
    if (fraction >= 0.02)
        (void)snprintf(left, sizeof left, ", %.0f s left", ceil(elapsed_s * (1 - fraction) / fraction));
    if (!bar->terminal) {
        console_note("%s: %d%%%s", bar->label, bar->percent, left);
        return;
    }
    if (snprintf(line, sizeof line, "%s [%s] %d%%%s", bar->label, cells, bar->percent, left) > 0)
        (void)fprintf(stderr, "\r%-*s", BAR_LINE_WIDTH, line);
    bar_on_screen = true;
}

static bool update_bar(void *context, double fraction)
{
    ProgressBar *bar = context;
    double now_s = platform_seconds(), elapsed_s = now_s - bar->started_s;
    double wait_s = bar->percent < 0 ? slow_after_s : bar->terminal ? terminal_interval_s : log_interval_s;
    if (now_s - bar->drawn_s >= wait_s) {
        fraction = fmin(fmax(fraction, 0), 1);
        bar->percent = (int)(100 * fraction);
        bar->drawn_s = now_s;
        draw_bar(bar, fraction, elapsed_s);
    }
    return true;
}

Progress progress_bar_start(ProgressBar *bar, const char *label)
{
    double now_s = platform_seconds();
    *bar = (ProgressBar){label, now_s, now_s, -1, platform_is_terminal(stderr)};
    return (Progress){update_bar, bar};
}

void progress_bar_finish(ProgressBar *bar)
{
    if (bar->terminal)
        wipe_bar();
}
