// Frames a second in the real window, panel included, while xdotool drags a node or plays a clip.
// It needs an X display; `./dev bench` gives it one of its own.
#define _XOPEN_SOURCE 700

#include "base/os/platform.h"
#include "field/trace/trace.h"
#include "machine.h"
#include "render/selftest/generators.h"
#include "subprocess.h"
#include "viewer/viewer.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

enum { WIDTH = 1280, HEIGHT = 720, SETTLING_MOVES = 200, TIMED_MOVES = 600, EAR_ID = 11, PLAY = -1 };

static atomic_int frames;       // with a new picture, and not the last one again or a refinement of it
static atomic_int sharp_frames; // those of them at full resolution
static atomic_bool was_sharp;   // the view has got as far as a picture at full resolution

// The cut that one row drags.
static struct {
    uint32_t node;
    Vec3 start;
    bool moved;
} bite = {.node = NO_INDEX};

// The linker sends the viewer's calls of this function here, and gives the real one this name.
// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)
LiveStep __real_live_view_step(LiveView *view, const Shape *shape, const RenderSettings *settings, Error *error);
LiveStep __wrap_live_view_step(LiveView *view, const Shape *shape, const RenderSettings *settings, Error *error)
{
    if (bite.node != NO_INDEX)
        bite.moved = bite.moved || !vec3_equal(shape->parts[shape->part_of_node[bite.node]].capsule.a, bite.start);
    LiveStep step = __real_live_view_step(view, shape, settings, error);
    frames += step.changed && step.progress == 0;
    sharp_frames += step.changed && step.progress == 0 && step.is_sharp;
    was_sharp = was_sharp || step.is_sharp;
    return step;
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

typedef struct {
    int x, y; // where it starts
    double frames_per_second, sharp_share;
    double blurred_s, blurred_rate; // until a clip has the full resolution
    Error error;
    bool ok;
    bool plays; // the clip, and holds no button
} Drag;

static void xdotool(Drag *drag, const char *commands)
{
    ProcessCost cost;
    const char *const words[] = {"sh", "-c", "xdotool $0", commands, NULL};
    drag->ok = subprocess_run(words, WORK_FOLDER "/xdotool.log", &cost, &drag->error) && drag->ok;
}

// Moves in circles, 125 times a second as a mouse reports.
static void circle(Drag *drag, int first, int count)
{
    Text moves = {0};
    for (int i = first; i < first + count; i++)
        text_printf(&moves, "mousemove %d %d sleep 0.008 ", drag->x + (int)(60 * sin(i / 30.0)),
                    drag->y - 40 + (int)(40 * cos(i / 30.0)));
    xdotool(drag, moves.failed ? "" : moves.bytes);
    text_release(&moves);
}

static void drive(void *context)
{
    Drag *drag = context;
    for (int waits = 0; !was_sharp && waits < 600; waits++)
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    char press[64];
    (void)snprintf(press, sizeof press, "sleep 4 mousemove %d %d sleep 0.3 %s", drag->x, drag->y,
                   drag->plays ? "key space" : "mousedown 1");
    xdotool(drag, press);
    double pressed = platform_seconds();
    int before = frames;
    for (int sharp = sharp_frames; drag->plays && sharp_frames < sharp + 10 && drag->blurred_s < 60;) {
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
        drag->blurred_s = platform_seconds() - pressed;
    }
    drag->blurred_rate = (frames - before) / max_of(drag->blurred_s, 0.1);
    circle(drag, 0, SETTLING_MOVES);
    int first_frame = frames, first_sharp = sharp_frames;
    double start = platform_seconds();
    circle(drag, SETTLING_MOVES, TIMED_MOVES);
    drag->frames_per_second = (frames - first_frame) / (platform_seconds() - start);
    drag->sharp_share = (sharp_frames - first_sharp) / max_of(frames - first_frame, 1);
    xdotool(drag, "key Escape mouseup 1 key ctrl+q"); // Cancelled, the drag leaves nothing to save.
}

// Grabs the node with an id, or for 0 whatever is in the middle of the window. PLAY plays the scene's clip.
static bool measure(const char *name, LoadedScene loaded, int64_t id, const char *goal, Error *error)
{
    if (!loaded.scene)
        return false;
    Drag drag = {WIDTH / 2, HEIGHT / 2, .ok = true, .plays = id == PLAY};
    Camera camera = camera_make(loaded.scene->viewpoint, WIDTH, HEIGHT);
    for (uint32_t node = 0; id != 0 && node < loaded.scene->node_slots; node++) {
        Projected place = camera_project(&camera, loaded.scene->nodes[node].data.position);
        if (loaded.scene->nodes[node].data.id == id)
            drag = (Drag){(int)place.x_px, (int)place.y_px, .ok = true};
    }
    frames = sharp_frames = 0;
    was_sharp = false;
    Thread *driver = thread_start(drive, &drag);
    if (!driver) {
        scene_destroy(loaded.scene);
        return error_set(error, "cannot start a thread");
    }
    bool ok = viewer_run(
        (ViewerOptions){.loaded = loaded, .name = name, .width = WIDTH, .height = HEIGHT, .exact_camera = true}, error);
    thread_join(driver);
    if (!ok || !drag.ok)
        return ok && error_set(error, "%s", drag.error.text);
    if (drag.plays)
        printf("| %s, for its first %.0f s | %.0f | 0%% | %s |\n", name, drag.blurred_s, drag.blurred_rate, goal);
    printf("| %s | %.0f | %.0f%% | %s |\n", name, drag.frames_per_second, 100 * drag.sharp_share, goal);
    return true;
}

// Puts a round cut on the surface in the middle of the window, where the drag starts.
static bool measure_cut(LoadedScene loaded, Error *error)
{
    Scene *scene = loaded.scene;
    Shape *shape = scene ? shape_create(scene, (ShapeOptions){0}, error) : NULL;
    uint32_t group = shape ? scene_add_group(scene, (SceneGroup){.soft = 0.03, .op = GROUP_CUT}, error) : NO_INDEX;
    if (group != NO_INDEX) {
        Ray ray = {scene->viewpoint.eye, vec3_normalize(vec3_sub(scene->viewpoint.target, scene->viewpoint.eye))};
        bite.start = ray_at(ray, trace_ray(shape, ray, INFINITY, (Hairline){0}).distance);
        NodeData node = {
            .id = scene->highest_id + 1, .position = bite.start, .style.radius = 0.12, .style.group = (uint16_t)group};
        bite.node = scene_add_node(scene, node, error);
    }
    shape_destroy(shape);
    bool ok = bite.node != NO_INDEX && measure("A cut in the default scene", loaded, 0, "30", error);
    bite.node = NO_INDEX;
    return ok && (bite.moved || error_set(error, "the drag did not take hold of the cut"));
}

int main(void)
{
    Error error;
    setenv("XDG_STATE_HOME", WORK_FOLDER "/state", 1);
    printf("Dragging in a window of %dx%d, on ", WIDTH, HEIGHT);
    machine_print();
    printf("\n\n| Scene | Frames a second | At full resolution | Goal |\n| --- | --- | --- | --- |\n");
    const char *dragon = SOURCE_FOLDER "/assets/creature.seg", *sharp_goal = "30, at full resolution";
    bool ok = measure("The dragon's ear", scene_load(dragon, (Warnings){0}, &error), EAR_ID, sharp_goal, &error) &&
              measure("The dragon's neck", scene_load(dragon, (Warnings){0}, &error), 0, "30", &error) &&
              measure("The dragon, flying", scene_load(dragon, (Warnings){0}, &error), PLAY, "30", &error) &&
              measure_cut(scene_load(dragon, (Warnings){0}, &error), &error) &&
              measure("`tree 10000`", (LoadedScene){.scene = generate_scene("tree 10000", &error)}, 9000, "", &error) &&
              measure("`tree 1000000`", (LoadedScene){.scene = generate_scene("tree 1000000", &error)}, 900000,
                      sharp_goal, &error) &&
              measure("`sheet 100000`", (LoadedScene){.scene = generate_scene("sheet 100000", &error)}, 25200,
                      sharp_goal, &error) &&
              measure("An orbit of `tree 1000000`", (LoadedScene){.scene = generate_scene("tree 1000000", &error)}, 0,
                      "", &error);
    if (!ok)
        (void)fprintf(stderr, "%s\n", error.text);
    return ok ? 0 : 2;
}
