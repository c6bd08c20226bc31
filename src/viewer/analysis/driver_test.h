// The self-test, run beside the editor with an OpenGL context and scenes of its own.
#pragma once

#include "base/tasks/job.h"
#include "render/selftest/selftest.h"
#include "viewer/editor.h"
#include "viewer/window.h"

// Starts zeroed.
typedef struct {
    Job job;
    SpareContext *context;
    SelftestOptions options;
    Text report; // the job's while it runs; empty when there is none
    bool passed;
} DriverTest;

void driver_test_start(DriverTest *test, TunedFor tuned_for, const char *shader_folder);

// Says so in a notice when it has ended, and is true then.
bool driver_test_update(DriverTest *test, Editor *editor);

// Stops it, and forgets its report.
void driver_test_release(DriverTest *test);
