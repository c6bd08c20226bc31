// Tests the machine's OpenGL driver: draws a scene of each feature with `gpu` and `cpu`, compares the pictures, and
// times the viewer's drawing.
#pragma once

#include "render/selftest/report.h"

enum { SELFTEST_SECONDS = 10 };

typedef struct {
    TunedFor tuned_for;
    const char *shader_folder; // NULL for the built-in shaders
    double seconds;            // no scene is timed that would end much later than this; all pictures are checked
    Progress progress;
} SelftestOptions;

// Needs a current OpenGL context. Whatever the driver does wrong is in the report: this fails only when it is
// cancelled, or cannot start.
bool selftest_run(SelftestOptions options, SelftestReport *report, Error *error);
