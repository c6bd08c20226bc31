// The viewer in a window whose swap never ends, as a hidden window's may. This program is also that viewer: the linker
// puts the two functions below in place of the window's own.
#define _XOPEN_SOURCE 700

#include "scene_text.h"
#include "window_driver.h"

#include "viewer/viewer.h"
#include "viewer/window.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static bool is_hidden;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
void __real_window_set_title(Window *window, const char *title);
void __real_window_swap(Window *window);

// The window is hidden in the very frame of the first edit.
void __wrap_window_set_title(Window *window, const char *title)
{
    is_hidden = is_hidden || strchr(title, '*');
    __real_window_set_title(window, title);
}

void __wrap_window_swap(Window *window)
{
    if (is_hidden)
        (void)fputs("the swap is stuck\n", stderr);
    while (is_hidden)
        pause();
    __real_window_swap(window);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

static void print_warning(void *context, const char *line)
{
    (void)fprintf(stderr, "%s\n", line);
}

static int run_viewer(void)
{
    platform_start();
    Scene *scene = scene_from_text("dot.seg", "segmarch 1\nnode 1 0 0 0 1\n");
    ViewerOptions options = {.loaded = {.scene = scene, .format = FORMAT_SEG},
                             .name = "dot.seg",
                             .width = 320,
                             .height = 240,
                             .warnings = {print_warning, NULL}};
    return viewer_run(options, &(Error){""}) ? 0 : 1;
}

static const char *edit_and_get_stuck(void)
{
    driver_open_words("dot.seg", (const char *[]){BUILD_FOLDER "/tests/test_stuck_swap", "viewer", NULL});
    xdotool("mousemove --window %s 160 200 key ctrl+a Delete", driver_window());
    wait_until(strstr(driver_log(), "the swap is stuck"));
    return scratch_printf("%s/segmarch/recovery-1.seg", getenv("XDG_STATE_HOME"));
}

static void the_recovery_copy_is_written(void **state)
{
    const char *copy = edit_and_get_stuck();
    wait_until(platform_status(copy).kind == PATH_FILE);
    assert_null(strstr(scratch_read(copy, NULL), "node"));
}

static void a_stop_keeps_the_work(void **state)
{
    const char *copy = edit_and_get_stuck();
    assert_int_equal(kill(driver_process(), SIGTERM), 0);
    wait_until(strstr(driver_log(), "the next start will offer the unsaved work"));
    assert_null(strstr(scratch_read(copy, NULL), "node"));
}

int main(int count, char **words)
{
    if (count > 1)
        return run_viewer();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_recovery_copy_is_written, driver_prepare, driver_kill),
        cmocka_unit_test_setup_teardown(a_stop_keeps_the_work, driver_prepare, driver_kill),
    };
    return cmocka_run_group_tests(tests, driver_start_display, driver_stop_display);
}
