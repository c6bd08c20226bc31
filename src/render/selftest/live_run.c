#include "render/selftest/live_run.h"

#include "base/os/thread_sleep.h"

typedef enum { UNTIL_SHOWN, UNTIL_SHARP, UNTIL_FINISHED } Goal;

static bool has_reached(LiveStep step, Goal goal)
{
    return step.state == LIVE_FINISHED ||
           (step.state == LIVE_REFINING && (goal == UNTIL_SHOWN || (goal == UNTIL_SHARP && step.is_sharp)));
}

static bool step_until(LiveRun run, const Specimen *specimen, Goal goal, Error *error)
{
    for (LiveStep step = {.state = LIVE_PREPARING}; !has_reached(step, goal);) {
        thread_sleep(step.wait_s);
        step = live_view_step(run.view, specimen->shape, &specimen->settings, error);
        if (step.state == LIVE_FAILED || !progress_check(run.progress, 0, error))
            return false;
    }
    return true;
}

bool live_run_picture(LiveRun run, const Specimen *specimen, Error *error)
{
    return step_until(run, specimen, UNTIL_SHOWN, error);
}

bool live_run_sharpen(LiveRun run, const Specimen *specimen, Error *error)
{
    return step_until(run, specimen, UNTIL_SHARP, error);
}

bool live_run_settle(LiveRun run, const Specimen *specimen, Error *error)
{
    return step_until(run, specimen, UNTIL_FINISHED, error);
}
