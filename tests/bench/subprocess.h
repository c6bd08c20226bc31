// Runs another program and measures it.
#pragma once

#include "base/report.h"

// Where the programs run, and so where their files go.
#define WORK_FOLDER BUILD_FOLDER "/tests/bench"

typedef struct {
    double seconds;
    double peak_bytes;  // resident; Linux counts no less than the caller has when it calls
    double cpu_seconds; // of all its threads
} ProcessCost;

// `words` begin with the program and end with NULL. All that it prints goes to `log_path`. False unless it exits with
// 0.
bool subprocess_run(const char *const *words, const char *log_path, ProcessCost *cost, Error *error);
