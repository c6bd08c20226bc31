// What an edit costs the picture: its redraw against a whole frame, what it disturbs, and how soon it looks finished.
#include "base/allocate.h"
#include "base/containers/sort.h"
#include "base/os/platform.h"
#include "machine.h"
#include "render/gl/device/gl_context.h"
#include "render/gl/frame/live_view.h"
#include "scene_by_name.h"

#include <string.h>

enum { WIDTH = 1280, HEIGHT = 720, NODES = 20, MOVES = 5, STEP_PX = 3 };
enum { EAR_ID = 11 }; // the tip of the dragon's left ear

typedef struct {
    Scene *scene;
    Shape *shape;
    RenderSettings settings;
} Subject;

static bool subject_open(Subject *s, const char *name, Error *error)
{
    *s = (Subject){.scene = scene_by_name(name, error)};
    s->shape = s->scene ? shape_create(s->scene, (ShapeOptions){0}, error) : NULL;
    if (s->shape)
        s->settings = (RenderSettings){.viewpoint = viewpoint_of_scene(s->scene, s->shape, (double)WIDTH / HEIGHT),
                                       .width = WIDTH,
                                       .height = HEIGHT};
    return s->shape != NULL;
}

static void subject_close(Subject *s)
{
    shape_destroy(s->shape);
    scene_destroy(s->scene);
}

static bool nudge(Subject *s, uint32_t node, Error *error)
{
    Camera camera = camera_make(s->settings.viewpoint, WIDTH, HEIGHT);
    Projected place = camera_project(&camera, s->scene->nodes[node].data.position);
    place.x_px += STEP_PX;
    scene_move_node(s->scene, node, camera_unproject(&camera, place));
    return shape_update(s->shape, s->scene, error);
}

static double median(double *times, size_t count)
{
    sort_doubles(times, count);
    return times[count / 2];
}

// A whole frame is drawn before each node's moves, so a machine that slows down slows both.
static bool redraw_row(const char *name, double goal, Error *error)
{
    Subject s;
    Renderer *whole = renderer_create(RENDERER_GPU, (RenderLimits){0}, error);
    Renderer *edited = renderer_create(RENDERER_GPU, (RenderLimits){0}, error);
    bool ok = subject_open(&s, name, error) && whole && edited && renderer_redraw(edited, s.shape, &s.settings, error);
    double frames[NODES], redraws[NODES * MOVES];
    for (int i = 0; ok && i < NODES; i++) {
        double start = platform_seconds();
        ok = renderer_frame(whole, s.shape, &s.settings, PASS_SHADED, error);
        frames[i] = platform_seconds() - start;
        double share = (i + 0.5) / NODES;
        uint32_t node = s.scene->segment_slots > 0
                            ? s.scene->segments[(uint32_t)(share * s.scene->segment_slots)].nodes[1]
                            : (uint32_t)(share * s.scene->node_slots);
        for (int move = 0; ok && move < MOVES; move++) {
            start = platform_seconds();
            ok = nudge(&s, node, error) && renderer_redraw(edited, s.shape, &s.settings, error);
            redraws[i * MOVES + move] = platform_seconds() - start;
        }
    }
    if (ok) {
        double frame = median(frames, COUNT_OF(frames)), redraw = median(redraws, COUNT_OF(redraws));
        printf("| `%s`: a whole shaded frame, %.0f ms, over a redraw, %.1f ms | %.1fx | %.0fx | %s |\n", name,
               1e3 * frame, 1e3 * redraw, frame / redraw, goal, frame / redraw >= goal ? "yes" : "**no**");
    }
    renderer_destroy(whole);
    renderer_destroy(edited);
    subject_close(&s);
    return ok;
}

typedef enum { UNTIL_SHARP, UNTIL_PRESENTABLE, UNTIL_FINISHED } Until;

static bool step_until(LiveView *view, const Subject *s, Until until, Error *error)
{
    LiveStep step;
    do
        step = live_view_step(view, s->shape, &s->settings, error);
    while ((step.state == LIVE_PREPARING || step.state == LIVE_REFINING) &&
           !(until == UNTIL_SHARP ? step.is_sharp : until == UNTIL_PRESENTABLE && step.is_presentable));
    return step.state != LIVE_FAILED;
}

// The ear and its shadow are in the right half.
static int pixels_changed_on_the_left(Image a, Image b)
{
    int count = 0;
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++)
        count += i % WIDTH < WIDTH / 2 && memcmp(a.rgba + 4 * i, b.rgba + 4 * i, 4) != 0;
    return count;
}

static bool ear_rows(Error *error)
{
    Subject s;
    Image before = {0}, during = {0};
    LiveView *view = live_view_create(RENDERER_GPU, TUNED_FOR_AUTO, error);
    bool ok = subject_open(&s, "creature.seg", error) && view && step_until(view, &s, UNTIL_FINISHED, error) &&
              live_view_read(view, &before, error);
    uint32_t ear = 0;
    while (ok && ear + 1 < s.scene->node_slots && s.scene->nodes[ear].data.id != EAR_ID)
        ear++;
    for (int move = 0; ok && move < 10; move++) {
        live_view_set_gesture(view, true);
        ok = nudge(&s, ear, error) && step_until(view, &s, UNTIL_SHARP, error);
    }
    if (ok && (ok = live_view_read(view, &during, error))) {
        int changed = pixels_changed_on_the_left(before, during);
        printf("| Dragging the dragon's ear: pixels changed in the other half | %d | 0 | %s |\n", changed,
               changed ? "**no**" : "yes");
        live_view_set_gesture(view, false);
        double start = platform_seconds();
        ok = step_until(view, &s, UNTIL_PRESENTABLE, error);
        double seconds = platform_seconds() - start;
        printf("| From its release until it looks finished | %.2f s | 1 s | %s |\n", seconds,
               seconds <= 1 ? "yes" : "**no**");
    }
    free(before.rgba);
    free(during.rgba);
    live_view_destroy(view);
    subject_close(&s);
    return ok;
}

int main(void)
{
    Error error;
    HeadlessContext *context = headless_context_create(&error);
    printf("Edits at %dx%d, on ", WIDTH, HEIGHT);
    machine_print();
    printf("\n\n| Row | Measured | Goal | Met |\n| --- | ---: | ---: | --- |\n");
    bool ok = context && redraw_row("creature.seg", 10, &error) && ear_rows(&error) &&
              redraw_row("tree 1000000", 25, &error) && redraw_row("tree 1000000 0.001", 25, &error) &&
              redraw_row("sheet 100000", 25, &error) && redraw_row("strokes 500", 10, &error);
    if (!ok)
        (void)fprintf(stderr, "%s\n", error.text);
    headless_context_destroy(context);
    return ok ? 0 : 2;
}
