#include "viewer/files/open/load_task.h"

#include "io/scene_set.h"
#include "scene/replica.h"
#include "viewer/editor.h"

enum { QUICK_BYTES = 1 << 20 }; // Files up to this size open without a progress bar.

enum { BROWSER_MAX_COUNT = 1000000 }; // of nodes, and of segments: a page has 2 GB, for the scene and its copies

bool loaded_scene_override(LoadedScene *loaded, SceneOverrides overrides, Error *error)
{
    if (!scene_format_info(loaded->format)->is_native && !loaded->left_behind)
        loaded->left_behind = overrides.scale > 0 ? "its own size" : overrides.has_radius ? "its own radii" : NULL;
    return scene_override(loaded, overrides, error);
}

bool prepared_scene_build(PreparedScene *prepared, LoadedScene loaded, const char *name, Error *error)
{
    *prepared = (PreparedScene){.loaded = loaded};
    if (!loaded.scene)
        return false;
    if (!editor_prepare(&prepared->session, loaded.scene, error))
        return error_set(error, "%s: %s", name, error->text);
    // Make the recovery's first, full copy here, off the main thread. If it fails, the recovery tries again and
    // reports.
    replica_update(&prepared->replica, loaded.scene);
    return true;
}

void prepared_scene_release(PreparedScene *prepared)
{
    edit_session_release(&prepared->session);
    scene_destroy(prepared->replica);
    scene_destroy(prepared->bare);
    *prepared = (PreparedScene){0};
}

static bool load(Job *job)
{
    LoadTask *task = job->request.context;
    const char *path = task->request.path.text;
    bool several = task->request.several_count > 0;
    ProgressStage reading = {job_progress(job), 0, 0.7};
    LoadedScene loaded = scene_set_load(
        (SceneSet){several ? task->request.several : &path, several ? task->request.several_count : 1,
                   .for_drawing = true, .warnings = job_warnings(job), .progress = progress_of_stage(&reading)},
        &job->error);
    if (loaded.scene && platform_is_browser() &&
        (loaded.scene->segment_count > BROWSER_MAX_COUNT || loaded.scene->face_count > BROWSER_MAX_COUNT ||
         loaded.scene->node_count > BROWSER_MAX_COUNT + 1)) {
        scene_destroy(loaded.scene);
        return error_set(&job->error,
                         "%s is past the browser's limit of 1,000,000 segments, faces or nodes; the desktop "
                         "program can open it",
                         path_name(path));
    }
    if (task->request.only_read) {
        task->prepared = (PreparedScene){.bare = loaded.scene};
        return loaded.scene != NULL;
    }
    return loaded_scene_override(&loaded, task->request.overrides, &job->error) &&
           prepared_scene_build(&task->prepared, loaded, path, &job->error);
}

void load_task_start(LoadTask *task, LoadRequest request, JobVersion version)
{
    load_task_stop(task);
    *task = (LoadTask){.request = request};
    PathStatus status = platform_status(request.path.text);
    for (size_t i = 1; i < request.several_count; i++)
        status.size += platform_status(request.several[i]).size;
    bool is_quick = status.kind != PATH_OTHER && status.size <= QUICK_BYTES;
    job_start(&task->job, (JobRequest){load, task, version, .wait = is_quick});
}

void load_task_stop(LoadTask *task)
{
    job_release(&task->job);
    prepared_scene_release(&task->prepared);
}
