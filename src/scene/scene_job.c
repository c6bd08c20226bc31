#include "scene/scene_job.h"

#include "scene/replica.h"

static void destroy_copy(void *copy)
{
    scene_destroy(copy);
}

void scene_job_adopt_replica(Job *job, Scene *replica)
{
    job_release(job);
    job->input = replica;
    job->destroy_input = destroy_copy;
}

void scene_job_start(Job *job, const Scene *scene, JobRequest request)
{
    Scene *copy = scene_job_copy(job);
    job->input = NULL;
    if (copy || request.keep_input)
        replica_update(&copy, scene);
    else
        copy = scene_copy(scene);
    scene_job_adopt_replica(job, copy);
    if (copy)
        job_start(job, request);
    else
        job_fail(job, request, "out of memory");
}
