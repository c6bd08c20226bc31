#include "render/selftest/live_run.h"

#include "base/os/platform.h"
#include "base/os/thread_sleep.h"

static bool take_step(LiveRun run, const Specimen *specimen, LiveStep *step, Error *error)
{
    thread_sleep(step->wait_s);
    *step = live_view_step(run.view, specimen->shape, &specimen->settings, error);
    return step->state != LIVE_FAILED && progress_check(run.progress, 0, error);
}

bool live_run_picture(LiveRun run, const Specimen *specimen, Error *error)
{
    LiveStep step = {.state = LIVE_PREPARING};
    while (step.state == LIVE_PREPARING)
        if (!take_step(run, specimen, &step, error))
            return false;
    return true;
}

bool live_run_settle(LiveRun run, const Specimen *specimen, double seconds, Error *error)
{
    LiveStep step = {.state = LIVE_PREPARING};
    for (double end_s = platform_seconds() + seconds; step.state != LIVE_FINISHED && platform_seconds() < end_s;)
        if (!take_step(run, specimen, &step, error))
            return false;
    return true;
}
