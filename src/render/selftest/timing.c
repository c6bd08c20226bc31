#include "render/selftest/timing.h"

#include "base/os/platform.h"

enum { LEAST_FRAMES = 3, LEAST_LIVE_PICTURES = 8, MOST_PICTURES = 512 };
#define STAGE_SECONDS 0.25
const double TIMING_SECONDS = 4 * STAGE_SECONDS; // three kinds of picture, and the pictures between them
static const double ORBIT_RADIANS = 0.01, DRAG_PX = 3, DRAG_TURN_RADIANS = 0.3;

typedef enum { WHOLE_FRAME, ORBIT, DRAG } Movement;

typedef struct {
    LiveRun run;
    Renderer *gpu;
    Specimen tree;
} Trial;

static bool move_and_draw(Trial *trial, Movement movement, int index, Error *error)
{
    Specimen *tree = &trial->tree;
    if (movement == DRAG) { // in a circle, about as fast as a slow hand
        double angle = DRAG_TURN_RADIANS * index;
        return specimen_nudge(tree, tree->scene->node_slots / 2, DRAG_PX * cos(angle), DRAG_PX * sin(angle), error) &&
               live_run_picture(trial->run, tree, error);
    }
    tree->settings.viewpoint = viewpoint_orbit(tree->settings.viewpoint, ORBIT_RADIANS, 0);
    if (movement == ORBIT)
        return live_run_picture(trial->run, tree, error);
    return renderer_frame(trial->gpu, tree->shape, &tree->settings, PASS_SHADED, error) &&
           progress_check(trial->run.progress, 0, error);
}

// The mean of the later half of the pictures. By then the viewer has chosen its resolution, and the device's queue is
// as long as it gets, so that pictures are begun as fast as they are finished.
static bool time_pictures(Trial *trial, Movement movement, double *milliseconds, Error *error)
{
    double ends_s[MOST_PICTURES + 1] = {platform_seconds()};
    int count = 0, least = movement == WHOLE_FRAME ? LEAST_FRAMES : LEAST_LIVE_PICTURES;
    while (count < least || (count < MOST_PICTURES && ends_s[count] - ends_s[0] < STAGE_SECONDS)) {
        if (!move_and_draw(trial, movement, count, error))
            return false;
        ends_s[++count] = platform_seconds();
    }
    int half = count / 2;
    *milliseconds = 1000 * (ends_s[count] - ends_s[half]) / (count - half);
    return true;
}

bool time_tree(LiveRun run, Renderer *gpu, SelftestTiming *timing, double *setup_s, Error *error)
{
    Trial trial = {.run = run, .gpu = gpu};
    double start_s = platform_seconds();
    bool ok = specimen_make_tree(&trial.tree, timing->segments, SELFTEST_WIDTH, SELFTEST_HEIGHT, error);
    *setup_s = 2 * (platform_seconds() - start_s); // Loading takes about as long again.
    ok = ok && move_and_draw(&trial, WHOLE_FRAME, 0, error) &&
         time_pictures(&trial, WHOLE_FRAME, &timing->frame_ms, error) && move_and_draw(&trial, ORBIT, 0, error) &&
         time_pictures(&trial, ORBIT, &timing->orbit_ms, error) && live_run_sharpen(run, &trial.tree, error);
    live_view_set_gesture(run.view, true);
    ok = ok && move_and_draw(&trial, DRAG, 0, error) && time_pictures(&trial, DRAG, &timing->drag_ms, error);
    live_view_set_gesture(run.view, false);
    specimen_release(&trial.tree);
    return ok;
}
