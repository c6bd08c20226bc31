// What the self-test has found, and its wording.
#pragma once

#include "base/text/text.h"
#include "render/render_options.h"

#include <stdint.h>

enum { SELFTEST_MAX_CHECKS = 20, SELFTEST_SIZES = 3, SELFTEST_WIDTH = 1280, SELFTEST_HEIGHT = 720 };

typedef struct {
    const char *name;
    Error problem; // empty if the picture is right
} SelftestCheck;

// The times are for one picture of SELFTEST_WIDTH by SELFTEST_HEIGHT.
typedef struct {
    uint32_t segments;
    double frame_ms;          // shaded, from nothing, at full resolution
    double orbit_ms, drag_ms; // as the viewer draws them, which may be coarser
    Error skipped;            // why there are no times; empty if there are
} SelftestTiming;

typedef struct {
    Message renderer, vendor, version; // as OpenGL gives them
    TunedFor tuned_for;
    SelftestCheck checks[SELFTEST_MAX_CHECKS];
    int check_count;
    SelftestTiming timings[SELFTEST_SIZES];
    double seconds;
} SelftestReport;

int selftest_failures(const SelftestReport *report);

// "hardware" or "software".
const char *selftest_path_name(const SelftestReport *report);

// Appends the report as lines for a person to read, and to pass on.
void selftest_describe(const SelftestReport *report, Text *text);
