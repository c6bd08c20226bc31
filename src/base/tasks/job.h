// Long work, done on another thread while editing goes on. For work on a scene, start it with scene/scene_job.h.
//
// The thread that starts a job polls it with job_collect, and ends with job_release. While `running` is set, the
// results belong to the work.
#pragma once

#include "base/os/platform.h"
#include "base/warning_list.h"

#include <stdatomic.h>

typedef struct Job Job;

// Identifies the data that a job works from: which document, and which of its states.
typedef struct {
    uint64_t document, state;
} JobVersion;

static inline bool job_version_equal(JobVersion a, JobVersion b)
{
    return a.document == b.document && a.state == b.state;
}

typedef struct {
    bool (*work)(Job *job); // false on failure, with `error` set
    void *context;
    JobVersion version;
    bool wait;       // the work is quick, so finish it before returning; it must still be collected
    bool keep_input; // until job_release; otherwise the input is destroyed as soon as the work ends
} JobRequest;

typedef enum { JOB_FAILED, JOB_SUCCEEDED, JOB_CANCELLED, JOB_OUTDATED } JobOutcome;

// Starts zeroed, and must stay where it is while it runs.
struct Job {
    JobRequest request;
    void *input; // owned by the job; may be NULL
    void (*destroy_input)(void *input);
    Thread *thread;
    bool running; // from its start until it is collected
    bool outdated;
    atomic_bool finished, cancelled;
    atomic_int permille;

    JobOutcome outcome; // work that finishes in spite of being cancelled has succeeded
    Error error;
    WarningList warnings;
};

// The job must not be running. If no thread can be started, the work is done before this returns.
void job_start(Job *job, JobRequest request);

// In place of job_start, when the work cannot begin: the failure is collected like any other.
void job_fail(Job *job, JobRequest request, const char *reason);

// Asks the work to stop at its next report of progress. It does not wait.
void job_cancel(Job *job);
// The same, and the outcome is JOB_OUTDATED even if the work finishes.
void job_outdate(Job *job);
// Whether it was started from this version. If not, a running job is outdated.
bool job_check_version(Job *job, JobVersion now);

// True once for each start, when the work has ended and the results can be read. `wait` blocks until then.
bool job_collect(Job *job, bool wait);

// Blocks until the work has ended, and leaves the job to be collected.
void job_wait(Job *job);

// Cancels and collects the job. False if it was not running.
bool job_stop(Job *job);

// Stops the job, and frees its input and its warnings.
void job_release(Job *job);

// For the work to report through.
Progress job_progress(Job *job);
Warnings job_warnings(Job *job);
