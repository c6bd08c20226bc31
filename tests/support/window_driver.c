#define _XOPEN_SOURCE 700

#include "window_driver.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static pid_t display, viewer;
static const char *window, *control_map;

pid_t driver_spawn(const char *const *words)
{
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        if (freopen(scratch_path(words[0][0] == '/' ? "viewer.log" : "display.log"), "w", stderr))
            execvp(words[0], (char *const *)words);
        _exit(127);
    }
    return child;
}

int driver_end(pid_t *process, int signal)
{
    if (*process > 0 && kill(*process, signal) == 0)
        waitpid(*process, NULL, 0);
    *process = 0;
    return 0;
}

int driver_start_display(void **state)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    display = driver_spawn((const char *[]){"Xvfb", "-displayfd", scratch_printf("%d", ends[1]), "-screen", "0",
                                            "1400x1100x24", "-noreset", "-nolisten", "tcp", NULL});
    close(ends[1]);
    FILE *numbers = fdopen(ends[0], "r");
    char number[16];
    if (!numbers || !fgets(number, sizeof number, numbers))
        fail_msg("Xvfb did not start");
    assert_int_equal(fclose(numbers), 0);
    unsetenv("WAYLAND_DISPLAY");
    return setenv("DISPLAY", scratch_printf(":%ld", strtol(number, NULL, 10)), 1);
}

int driver_stop_display(void **state)
{
    return driver_end(&display, SIGTERM);
}

int driver_prepare(void **state)
{
    static int tests;
    return setenv("XDG_STATE_HOME", scratch_path(scratch_printf("state-%d", tests++)), 1);
}

int driver_kill(void **state)
{
    return driver_end(&viewer, SIGKILL);
}

const char *driver_window(void)
{
    return window;
}

pid_t driver_process(void)
{
    return viewer;
}

const char *driver_log(void)
{
    const char *log = scratch_path("viewer.log");
    return platform_status(log).kind == PATH_FILE ? scratch_read(log, NULL) : "";
}

// Its format is in control_map.h.
static const char *read_controls(void)
{
    return control_map && platform_status(control_map).kind == PATH_FILE ? scratch_read(control_map, NULL) : "";
}

void driver_pause(double deadline_s, const char *awaited)
{
    if (platform_seconds() > deadline_s)
        fail_msg("waited in vain for %s\n%s\n%s", awaited, driver_log(), read_controls());
    nanosleep(&(struct timespec){.tv_nsec = 30000000}, NULL);
}

bool driver_title_is(const char *title)
{
    Outcome found = xdotool("search --onlyvisible --name '^%s - segmarch$'", title);
    if (found.status == 0)
        window = scratch_printf("%ld", strtol(found.out, NULL, 10));
    return found.status == 0;
}

void driver_open_words(const char *title, const char *const *words)
{
    static int runs;
    control_map = scratch_path(scratch_printf(".controls-%d", runs++));
    assert_int_equal(setenv("SEGMARCH_CONTROL_MAP", control_map, 1), 0);
    viewer = driver_spawn(words);
    assert_int_equal(unsetenv("SEGMARCH_CONTROL_MAP"), 0);
    wait_until(driver_title_is(title));
}

void driver_quit(void)
{
    xdotool("key ctrl+q");
    int status = -1;
    wait_until(waitpid(viewer, &status, WNOHANG) == viewer);
    viewer = 0;
    if (status != 0)
        fail_msg("status %d: %s", status, driver_log());
}

typedef struct {
    bool found;
    long x, y;
} Control;

static Control find_control(const char *controls, const char *kind, const char *label)
{
    Control last = {0};
    for (const char *line = controls; *line; line = strchr(line, '\n') + 1) {
        if (strncmp(line, kind, strlen(kind)) != 0)
            continue;
        char *rest;
        Control control = {.found = true, .x = strtol(line + strlen(kind), &rest, 10)};
        control.y = strtol(rest, &rest, 10);
        rest += *rest == ' ';
        if (strncmp(rest, label, strlen(label)) == 0 && rest[strlen(label)] == '\n')
            last = control;
    }
    return last;
}

static bool cursor_is_at(long x, long y)
{
    Control cursor = find_control(read_controls(), "cursor", "");
    return cursor.found && cursor.x == x && cursor.y == y;
}

static void move_cursor(long x, long y)
{
    xdotool("mousemove --window %s %ld %ld", window, x, y);
    wait_until(cursor_is_at(x, y));
}

// False if the control is not there, or has moved because of input that was still on its way.
static bool point_at(const char *kind, const char *label)
{
    Control before = find_control(read_controls(), kind, label);
    if (!before.found)
        return false;
    // The cursor may be there already, and only a move that is seen proves that the viewer has caught up.
    move_cursor(before.x + 1, before.y);
    move_cursor(before.x, before.y);
    Control after = find_control(read_controls(), kind, label);
    return after.found && after.x == before.x && after.y == before.y;
}

static void click(const char *kind, const char *label)
{
    for (double deadline_s = platform_seconds() + DRIVER_PATIENCE_SECONDS; !point_at(kind, label);)
        driver_pause(deadline_s, scratch_printf("the %s \"%s\"", kind, label));
    xdotool("click 1");
}

void driver_click(const char *label)
{
    click("button", label);
}

void driver_type_in(const char *label, const char *text)
{
    click("field", label);
    assert_status(program_run((RunOptions){0}, (const char *[]){"xdotool", "key", "ctrl+a", "type", "--", text, NULL}),
                  0);
}

bool driver_shows(const char *part)
{
    for (const char *line = read_controls(); *line; line = strchr(line, '\n') + 1) {
        char label[1024];
        if (sscanf(line, "%*s %*s %*s%1023[^\n]", label) == 1 && strstr(label, part))
            return true;
    }
    return false;
}
