#include "base/tasks/job.h"

#include <math.h>

static void run(void *context)
{
    Job *job = context;
    job->succeeded = job->work(job);
    job->finished = true;
}

void job_start(Job *job, bool (*work)(Job *job), void *context)
{
    *job = (Job){.work = work, .context = context, .running = true};
    job->thread = thread_start(run, job);
    if (!job->thread)
        run(job);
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
    return true;
}

bool job_stop(Job *job)
{
    job->cancelled = true;
    return job_collect(job, true);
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
