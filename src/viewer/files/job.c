#include "job.h"

static void run(void *context)
{
    Job *job = context;
    job->succeeded = job->work(job);
    job->finished = true;
}

bool job_start(Job *job, const Scene *scene, bool (*work)(Job *job), void *context, Error *error)
{
    *job = (Job){.work = work, .context = context, .scene = scene_copy(scene)};
    if (!job->scene)
        return error_out_of_memory(error);
    job->thread = thread_start(run, job);
    if (!job->thread)
        run(job);
    return true;
}

bool job_collect(Job *job, bool wait)
{
    if (!job_is_running(job) || (!wait && !job->finished))
        return false;
    thread_join(job->thread);
    scene_destroy(job->scene);
    job->scene = NULL;
    return true;
}

static bool report(void *context, double fraction)
{
    Job *job = context;
    job->permille = (int)(1000 * clamp(fraction, 0, 1));
    return !job->cancelled;
}

Progress job_progress(Job *job)
{
    return (Progress){report, job};
}
