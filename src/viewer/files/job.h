// Long work on a copy of the scene, done on another thread while editing goes on.
#pragma once

#include "platform.h"
#include "scene.h"

#include <stdatomic.h>

typedef struct Job Job;

// Starts zeroed, and must stay where it is while it runs.
struct Job {
    bool (*work)(Job *job); // false on failure, with `error` set
    void *context;
    Scene *scene; // the copy; NULL unless the job is running
    Thread *thread;
    atomic_bool finished, cancelled;
    atomic_int permille;
    bool succeeded;
    Error error;
};

// False when there is no memory for the copy. Without a thread to be had, the work is done before this returns.
bool job_start(Job *job, const Scene *scene, bool (*work)(Job *job), void *context, Error *error);

static inline bool job_is_running(const Job *job)
{
    return job->scene != NULL;
}

// True once for each job, when it has ended and `succeeded` can be read. `wait` blocks until then.
bool job_collect(Job *job, bool wait);

// For the work to report through. It cancels once `cancelled` is set.
Progress job_progress(Job *job);
