// How long input can wait while the window's picture of a hard scene is prepared and refined.
#include "base/allocate.h"
#include "base/os/platform.h"
#include "machine.h"
#include "render/gl/device/gl_context.h"
#include "render/gl/frame/live_view.h"
#include "scene_by_name.h"

static const double REFINING_SECONDS = 1.5, PATIENCE_SECONDS = 20;

// Shaders are compiled as they are first drawn with, so that is got over with on small scenes of each kind.
static bool warm_up(LiveView *view, Error *error)
{
    static const char *const names[] = {"creature.seg", "hand.seg", "tree 10000 0.005"};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(names); i++) {
        Scene *scene = scene_by_name(names[i], error);
        Shape *shape = scene ? shape_create(scene, (ShapeOptions){0}, error) : NULL;
        RenderSettings settings = {
            .viewpoint = scene ? scene->viewpoint : (Viewpoint){.fov_degrees = 1}, .width = 640, .height = 360};
        LiveStep step = {.state = shape ? LIVE_PREPARING : LIVE_FAILED};
        while (step.state == LIVE_PREPARING || (step.state == LIVE_REFINING && step.progress < 0.02))
            step = live_view_step(view, shape, &settings, error);
        ok = step.state != LIVE_FAILED;
        shape_destroy(shape);
        scene_destroy(scene);
    }
    return ok;
}

static bool run_row(LiveView *view, const char *name, Error *error)
{
    Scene *scene = scene_by_name(name, error);
    Shape *shape = scene ? shape_create(scene, (ShapeOptions){0}, error) : NULL;
    RenderSettings settings = {
        .viewpoint = scene ? scene->viewpoint : (Viewpoint){.fov_degrees = 1}, .width = 1280, .height = 720};
    LiveStep step = {.state = shape ? LIVE_PREPARING : LIVE_FAILED};
    double start = platform_seconds(), end = start + PATIENCE_SECONDS, picture = INFINITY, first = 0, longest = 0;
    for (double now = start; now < end && (step.state == LIVE_PREPARING || step.state == LIVE_REFINING);) {
        step = live_view_step(view, shape, &settings, error);
        double seconds = platform_seconds() - now;
        longest = first > 0 ? max_of(longest, seconds) : 0;
        first = first > 0 ? first : seconds;
        now += seconds;
        if (step.changed && picture == INFINITY) {
            picture = now - start;
            end = now + REFINING_SECONDS;
        }
    }
    if (step.state != LIVE_FAILED)
        printf("| `%s` | %s%.2f s | %.0f ms | %.0f ms | %s |\n", name, picture == INFINITY ? "over " : "",
               min_of(picture, PATIENCE_SECONDS), 1e3 * first, 1e3 * longest, longest <= 0.1 ? "yes" : "**no**");
    (void)fflush(stdout);
    shape_destroy(shape);
    scene_destroy(scene);
    return step.state != LIVE_FAILED;
}

int main(int argc, char **argv)
{
    static const char *const names[] = {"creature.seg 30", "hand.seg 0.4", "knot.seg 0.25", "tree 1000000 0.001"};
    Error error;
    HeadlessContext *context = headless_context_create(&error);
    LiveView *view = context ? live_view_create(RENDERER_GPU, TUNED_FOR_AUTO, &error) : NULL;
    bool ok = view && warm_up(view, &error);
    printf("The window's picture at 1280x720, on ");
    machine_print();
    printf("\n\n| Scene | First picture | First step, with the upload | Longest step after it | Goal: 100 ms |\n"
           "| --- | ---: | ---: | ---: | --- |\n");
    for (size_t i = 0; ok && i < (argc > 1 ? (size_t)argc - 1 : COUNT_OF(names)); i++)
        ok = run_row(view, argc > 1 ? argv[i + 1] : names[i], &error);
    if (!ok)
        (void)fprintf(stderr, "%s\n", error.text);
    live_view_destroy(view);
    headless_context_destroy(context);
    return ok ? 0 : 2;
}
