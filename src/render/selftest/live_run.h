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

// Steps until the picture has the full resolution, as it would by the time that a hand had reached a node.
bool live_run_sharpen(LiveRun run, const Specimen *specimen, Error *error);

// Steps until the picture is finished.
bool live_run_settle(LiveRun run, const Specimen *specimen, Error *error);
