// Runs the viewer's drawing with no window.
#pragma once

#include "render/gl/frame/live_view.h"
#include "render/selftest/test_scenes.h"

typedef struct {
    LiveView *view;
    Progress progress; // is only asked whether to go on
} LiveRun;

// Steps until there is a new picture of the specimen.
bool live_run_picture(LiveRun run, const Specimen *specimen, Error *error);

// Steps until the picture is finished, or the time is up.
bool live_run_settle(LiveRun run, const Specimen *specimen, double seconds, Error *error);
