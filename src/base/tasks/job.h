// Long work, done on another thread while editing goes on.
#pragma once

#include "base/os/platform.h"

#include <stdatomic.h>

typedef struct Job Job;

// Starts zeroed, and must stay where it is while it runs.
struct Job {
    bool (*work)(Job *job); // false on failure, with `error` set
    void *context;
    Thread *thread;
    bool running; // until it is collected
    atomic_bool finished, cancelled;
    atomic_int permille;
    bool succeeded;
    Error error;
};

// Without a thread to be had, the work is done before this returns.
void job_start(Job *job, bool (*work)(Job *job), void *context);

// True once for each job, when it has ended and `succeeded` can be read. `wait` blocks until then.
bool job_collect(Job *job, bool wait);

// Blocks until the work has ended, and leaves the job to be collected.
void job_wait(Job *job);

// Cancels and collects the job. False if none was running.
bool job_stop(Job *job);

// For the work to report through. It cancels once `cancelled` is set.
Progress job_progress(Job *job);
