#include "base/tasks/job.h"

#include <math.h>

static void destroy_input(Job *job)
{
    if (job->input)
        job->destroy_input(job->input);
    job->input = NULL;
}

static void run(void *context)
{
    Job *job = context;
    bool succeeded = job->request.work(job);
    job->outcome = succeeded ? JOB_SUCCEEDED : job->cancelled ? JOB_CANCELLED : JOB_FAILED;
    if (!job->request.keep_input)
        destroy_input(job);
    job->finished = true;
}

static void reset(Job *job, JobRequest request)
{
    warning_list_release(&job->warnings);
    *job = (Job){.request = request, .input = job->input, .destroy_input = job->destroy_input, .running = true};
}

void job_start(Job *job, JobRequest request)
{
    reset(job, request);
    job->thread = thread_start(run, job);
    if (!job->thread)
        run(job);
    if (request.wait)
        job_wait(job);
}

void job_fail(Job *job, JobRequest request, const char *reason)
{
    reset(job, request);
    error_write(&job->error, "%s", reason);
    job->outcome = JOB_FAILED;
    job->finished = true;
}

void job_cancel(Job *job)
{
    if (job->running)
        job->cancelled = true;
}

void job_outdate(Job *job)
{
    job->outdated |= job->running;
    job_cancel(job);
}

bool job_check_version(Job *job, JobVersion now)
{
    bool is_current = job_version_equal(job->request.version, now);
    if (!is_current)
        job_outdate(job);
    return is_current;
}

void job_wait(Job *job)
{
    thread_join(job->thread);
    job->thread = NULL;
}

bool job_collect(Job *job, bool wait)
{
    if (!job->running || (!wait && !job->finished))
        return false;
    job_wait(job);
    job->running = false;
    if (job->outdated)
        job->outcome = JOB_OUTDATED;
    return true;
}

bool job_stop(Job *job)
{
    job_cancel(job);
    return job_collect(job, true);
}

void job_release(Job *job)
{
    job_stop(job);
    destroy_input(job);
    warning_list_release(&job->warnings);
}

static bool report(void *context, double fraction)
{
    Job *job = context;
    job->permille = (int)(1000 * fmin(fmax(fraction, 0), 1));
    thread_yield();
    return !job->cancelled;
}

Progress job_progress(Job *job)
{
    return (Progress){report, job};
}

Warnings job_warnings(Job *job)
{
    return warning_list_sink(&job->warnings);
}
