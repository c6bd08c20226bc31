// JSON values, notes and the progress bar.
#define _XOPEN_SOURCE 700

#include "cli/console.h"
#include "cli/json.h"
#include "program.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

// What `write` puts on a stream.
static const char *captured(FILE *stream, void (*write)(void))
{
    const char *path = scratch_write("captured", "");
    int original = dup(fileno(stream)), file = open(path, O_WRONLY);
    assert_true(original >= 0 && file >= 0 && fflush(stream) == 0 && dup2(file, fileno(stream)) >= 0);
    write();
    assert_true(fflush(stream) == 0 && dup2(original, fileno(stream)) >= 0 && close(original) == 0 && close(file) == 0);
    return scratch_read(path, NULL);
}

static void write_json(void)
{
    json_print_string("\"a\\\n\x1b \xc3\xa9 \xff");
    json_print_point((Vec3){0.1, 0.1 + 0.2, INFINITY});
}

static void json_is_valid_whatever_the_value(void **state)
{
    assert_string_equal(captured(stdout, write_json),
                        "\"\\\"a\\\\\\u000a\\u001b \xc3\xa9 \\ufffd\"[0.1, 0.30000000000000004, null]");
}

static void write_note(void)
{
    console_note("%s: odd", "a\nb\x1b[2J");
}

static void a_note_is_one_harmless_line(void **state)
{
    assert_string_equal(captured(stderr, write_note), "a?b?[2J: odd\n");
}

// Moving the bar's clock stands in for waiting, so the machine's speed does not matter.
static void work(double seconds, bool terminal)
{
    ProgressBar bar;
    Progress progress = progress_bar_start(&bar, "Working");
    bar.terminal = terminal;
    bar.started_s -= seconds;
    bar.drawn_s -= seconds;
    progress_update(progress, 0.5);
    progress_bar_finish(&bar);
}

static void work_quickly(void)
{
    work(-1000, true);
    work(-1000, false);
}

static void work_slowly_in_a_terminal(void)
{
    work(1000, true);
}

static void work_slowly_in_a_log(void)
{
    work(1000, false);
}

static void only_slow_work_shows_progress(void **state)
{
    assert_string_equal(captured(stderr, work_quickly), "");
    const char *bar = captured(stderr, work_slowly_in_a_terminal), *log = captured(stderr, work_slowly_in_a_log);
    assert_contains(bar, "\rWorking [###############...............] 50%, 10");
    assert_string_equal(bar + strlen(bar) - 3, "  \r");
    assert_contains(log, "Working: 50%, 10");
    assert_null(strchr(log, '\r'));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_is_valid_whatever_the_value),
        cmocka_unit_test(a_note_is_one_harmless_line),
        cmocka_unit_test(only_slow_work_shows_progress),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
