// The real program on a Wayland compositor of its own, whose screen has two pixels to a point.
// Weston runs inside Xvfb, because without a display it has no seat, which GLFW 3.4 needs.
#define _XOPEN_SOURCE 700

#include "window_driver.h"

#include <signal.h>
#include <stdlib.h>

enum { SCREEN_WIDTH = 680, SCREEN_HEIGHT = 400, SCALE = 2 }; // the size is in points

static pid_t compositor, viewer;

static int end_both(void **state)
{
    driver_end(&viewer, SIGKILL);
    return driver_end(&compositor, SIGTERM);
}

// The middle of the first control whose line in the map ends so, or -1.
static long control_y(const char *map, const char *ending)
{
    if (platform_status(map).kind != PATH_FILE)
        return -1;
    const char *lines = scratch_read(map, NULL), *at = strstr(lines, ending);
    if (!at)
        return -1;
    while (at > lines && at[-1] != ' ')
        at--;
    return strtol(at, NULL, 10);
}

static void the_window_fits_a_dense_screen_and_names_its_desktop_entry(void **state)
{
    if (!GLFW_HAS_WAYLAND)
        skip_because("this GLFW has no Wayland");
    const char *map = scratch_path("controls");
    assert_int_equal(setenv("XDG_RUNTIME_DIR", scratch_folder(), 1), 0);
    compositor = driver_spawn((const char *[]){"weston", "--no-config", "--backend=x11-backend.so", "--use-pixman",
                                               "--socket=screen", scratch_printf("--scale=%d", SCALE),
                                               scratch_printf("--width=%d", SCREEN_WIDTH),
                                               scratch_printf("--height=%d", SCREEN_HEIGHT), NULL});
    wait_until(platform_status(scratch_path("screen")).kind != PATH_MISSING);
    assert_int_equal(setenv("WAYLAND_DISPLAY", "screen", 1) | setenv("WAYLAND_DEBUG", "client", 1) |
                         setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1) | setenv("SEGMARCH_CONTROL_MAP", map, 1),
                     0);
    viewer = driver_spawn(
        (const char *[]){SEGMARCH_PROGRAM, scratch_write("dot.seg", "segmarch 1\nnode 1 0 0 0 1\n"), NULL});

    // The window learns its scale once it is on the screen. The menus' middle is then 25 points down, text and all.
    wait_until(labs(control_y(map, " File\n") - 25L * SCALE) <= SCALE);
    // It takes 85% of a screen this small. WAYLAND_DEBUG logs its picture as create_buffer(id, offset, width, height,
    // ...
    const char *size = scratch_printf(", %d, %d, ", SCREEN_WIDTH * SCALE * 85 / 100, SCREEN_HEIGHT * SCALE * 85 / 100);
    wait_until(strstr(driver_log(), size));
    assert_contains(driver_log(), ".set_app_id(\"segmarch\")");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_window_fits_a_dense_screen_and_names_its_desktop_entry, driver_prepare,
                                        end_both),
    };
    return cmocka_run_group_tests(tests, driver_start_display, driver_stop_display);
}
