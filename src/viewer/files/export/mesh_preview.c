#include "viewer/files/export/mesh_preview.h"

static void keep_warning(void *context, const char *line)
{
    MeshPreview *preview = context;
    if (preview->warning_count < PREVIEW_WARNINGS)
        preview->warnings[preview->warning_count++] = message_format("%s", line);
}

static bool make_preview(Job *job)
{
    MeshPreview *preview = job->context;
    preview->warning_count = 0;
    if (!preview->scene)
        return error_out_of_memory(&job->error);
    Mesh *mesh = mesh_create(preview->scene, preview->options, job_progress(job), (Warnings){keep_warning, preview},
                             &job->error);
    bool ok = mesh != NULL;
    if (ok)
        preview->report = mesh->report;
    mesh_destroy(mesh);
    scene_destroy(preview->scene);
    return ok;
}

static bool are_alike(MeshOptions a, MeshOptions b)
{
    return a.cell == b.cell && a.error == b.error && a.min_radius == b.min_radius && a.fit_mm == b.fit_mm &&
           a.nozzle == b.nozzle && a.upright == b.upright;
}

bool mesh_preview_follow(MeshPreview *preview, const Scene *scene, MeshOptions options)
{
    if (!preview->started || !are_alike(preview->options, options))
        mesh_preview_drop(preview, false);
    job_collect(&preview->job, false);
    if (!preview->started && !preview->job.running) {
        preview->options = options;
        preview->scene = scene_copy(scene);
        preview->started = true;
        job_start(&preview->job, make_preview, preview);
    }
    return !preview->job.running;
}

void mesh_preview_drop(MeshPreview *preview, bool wait)
{
    preview->started = false;
    if (!preview->job.running)
        return;
    preview->job.cancelled = true;
    job_collect(&preview->job, wait);
}
