#include "viewer/files/save/save_task.h"

#include "scene/scene_job.h"

// Checks the file at the last moment, since writing a large scene gives another program seconds to change it.
static bool check_for_conflict(void *context, double fraction)
{
    SaveTask *task = context;
    if (fraction == 1) {
        PathStatus now = platform_status(task->path.text);
        task->conflict = now.kind == PATH_FILE && !path_status_equal(now, task->replaced);
    }
    return !task->conflict && progress_update(job_progress(&task->job), fraction);
}

static bool save(Job *job)
{
    SaveTask *task = job->request.context;
    const Scene *scene = scene_job_copy(job);
    const char *path = task->path.text;
    bool ok =
        scene_save_with_progress(scene, path, job_warnings(job), (Progress){check_for_conflict, task}, &job->error);
    task->written = platform_status(path);
    task->holds_scene = ok && scene_format_holds(scene, scene_format_of_path(path), &task->loss);
    return ok || (task->conflict && error_set(&job->error, "another program has just changed %s", path_name(path)));
}

void save_task_start(SaveTask *task, const Scene *scene, JobVersion version, const char *path, PathStatus replaced)
{
    job_release(&task->job);
    *task = (SaveTask){.path = path_of(path), .replaced = replaced};
    scene_job_start(&task->job, scene, (JobRequest){save, task, version, .wait = scene_job_is_quick(scene)});
}

void save_task_release(SaveTask *task)
{
    job_wait(&task->job);
    job_release(&task->job);
}
