// Times the drawing of a tree.
#pragma once

#include "render/selftest/live_run.h"
#include "render/selftest/report.h"

// Fills in the times for `timing->segments`. `setup_s` is set to the time that went into making and loading the scene,
// which grows in step with it.
bool time_tree(LiveRun run, Renderer *gpu, SelftestTiming *timing, double *setup_s, Error *error);

// How long it takes apart from that, if the pictures are quick.
extern const double TIMING_SECONDS;
