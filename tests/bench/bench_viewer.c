// Frames a second in the real window, panel included, while xdotool drags whatever is in the middle of it.
// It needs an X display; `./dev bench` gives it one of its own.
#define _XOPEN_SOURCE 700

#include "generators.h"
#include "machine.h"
#include "platform.h"
#include "subprocess.h"
#include "viewer.h"
#include "window.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

enum { WIDTH = 1280, HEIGHT = 720, SETTLING_MOVES = 200, TIMED_MOVES = 600 };

static atomic_int frames;

// The linker sends the viewer's calls of window_swap here, and gives the real one these names.
// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)
void __real_window_swap(Window *window);
void __wrap_window_swap(Window *window)
{
    __real_window_swap(window);
    frames++;
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

typedef struct {
    double frames_per_second;
    Error error;
    bool ok;
} Drag;

static void xdotool(Drag *drag, const char *commands)
{
    ProcessCost cost;
    const char *const words[] = {"sh", "-c", "xdotool $0", commands, NULL};
    drag->ok = subprocess_run(words, WORK_FOLDER "/xdotool.log", &cost, &drag->error) && drag->ok;
}

// Round and round, 125 times a second as a mouse reports.
static void circle(Drag *drag, int first, int count)
{
    Text moves = {0};
    for (int i = first; i < first + count; i++)
        text_printf(&moves, "mousemove %d %d sleep 0.008 ", WIDTH / 2 + (int)(60 * sin(i / 30.0)),
                    HEIGHT / 2 - 40 + (int)(40 * cos(i / 30.0)));
    xdotool(drag, moves.failed ? "" : moves.bytes);
    text_release(&moves);
}

static void drive(void *context)
{
    Drag *drag = context;
    for (int waits = 0; frames == 0 && waits < 600; waits++)
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    xdotool(drag, "sleep 4 mousemove 640 360 sleep 0.3 mousedown 1");
    circle(drag, 0, SETTLING_MOVES);
    int first_frame = frames;
    double start = platform_seconds();
    circle(drag, SETTLING_MOVES, TIMED_MOVES);
    drag->frames_per_second = (frames - first_frame) / (platform_seconds() - start);
    xdotool(drag, "key Escape mouseup 1 key ctrl+q"); // Cancelled, the drag leaves nothing to save.
}

static bool measure(const char *name, LoadedScene loaded, const char *goal, Error *error)
{
    if (!loaded.scene)
        return false;
    Drag drag = {.ok = true};
    frames = 0;
    Thread *driver = thread_start(drive, &drag);
    if (!driver) {
        scene_destroy(loaded.scene);
        return error_set(error, "cannot start a thread");
    }
    bool ok = viewer_run((ViewerOptions){.loaded = loaded, .name = name, .width = WIDTH, .height = HEIGHT}, error);
    thread_join(driver);
    if (!ok || !drag.ok)
        return ok && error_set(error, "%s", drag.error.text);
    printf("| %s | %.0f | %s |\n", name, drag.frames_per_second, goal);
    return true;
}

int main(void)
{
    Error error;
    setenv("XDG_STATE_HOME", WORK_FOLDER "/state", 1);
    printf("Dragging in a window of %dx%d, on ", WIDTH, HEIGHT);
    machine_print();
    printf("\n\n| Scene | Frames a second | Goal |\n| --- | --- | --- |\n");
    bool ok = measure("The default scene", scene_load(SOURCE_FOLDER "/assets/creature.seg", (Warnings){0}, &error),
                      "30", &error) &&
              measure("`tree 10000`", (LoadedScene){.scene = generate_scene("tree 10000", &error)}, "", &error) &&
              measure("`tree 1000000`", (LoadedScene){.scene = generate_scene("tree 1000000", &error)}, "", &error);
    if (!ok)
        (void)fprintf(stderr, "%s\n", error.text);
    return ok ? 0 : 2;
}
