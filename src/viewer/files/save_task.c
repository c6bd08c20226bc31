#include "viewer/files/save_task.h"

enum { QUICK_SLOTS = 50000 }; // A scene with no more nodes and segments is saved too quickly for a progress bar.

// Looks at the file at the last moment, since writing a large scene gives another program seconds to change it.
static bool follow(void *context, double fraction)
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
    SaveTask *task = job->context;
    if (!task->scene)
        return error_out_of_memory(&job->error);
    const char *path = task->path.text;
    bool ok = scene_save_with_progress(task->scene, path, complaints_collect(&task->complaints),
                                       (Progress){follow, task}, &job->error);
    task->written = platform_status(path);
    task->holds_scene = ok && scene_format_holds(task->scene, scene_format_of_path(path), &task->loss);
    scene_destroy(task->scene);
    return ok;
}

void save_task_start(SaveTask *task, const Scene *scene, uint64_t state, const char *path, PathStatus replaced)
{
    *task = (SaveTask){.path = path_of(path), .state = state, .scene = scene_copy(scene), .replaced = replaced};
    job_start(&task->job, save, task);
    if ((size_t)scene->node_slots + scene->segment_slots <= QUICK_SLOTS)
        job_wait(&task->job);
}
