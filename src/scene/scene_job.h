// A job that works on its own copy of a scene, so that later edits make no difference to it.
#pragma once

#include "base/tasks/job.h"
#include "scene/scene.h"

// Copies the scene and starts the job, which owns the copy. Without memory for the copy, the job fails.
//
// With `keep_input`, the next start copies only what has been edited since. So call job_release before starting on
// another scene, or if the work has changed the copy.
void scene_job_start(Job *job, const Scene *scene, JobRequest request);

static inline Scene *scene_job_copy(const Job *job)
{
    return job->input;
}

// Releases the job, and gives it a replica (see replica.h) to keep as its copy. The replica may be NULL.
void scene_job_adopt_replica(Job *job, Scene *replica);

// Whether the scene can be copied or saved within a frame or two.
static inline bool scene_job_is_quick(const Scene *scene)
{
    return (size_t)scene->node_slots + scene->segment_slots <= 50000;
}
