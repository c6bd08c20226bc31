#include "viewer/files/export/exports.h"

#include "render/export/shadertoy.h"

static void keep_first_warning(void *context, const char *line)
{
    Message *warning = context;
    if (!warning->text[0])
        *warning = message_format("%s", line);
}

MeshOptions mesh_task_options(const MeshTask *task, const char *path)
{
    const double usual_nozzle_mm = 0.4;
    MeshOptions options = task->options;
    options.min_radius_is_mm = options.error_is_mm = options.fit_mm > 0;
    options.upright = !task->as_in_scene || mesh_path_is_upright(path);
    options.nozzle = !options.upright ? 0 : options.nozzle > 0 ? options.nozzle : usual_nozzle_mm;
    return options;
}

static bool make_mesh(Job *job)
{
    MeshTask *task = job->context;
    MeshExport request = {task->path.text,
                          mesh_task_options(task, task->path.text),
                          job_progress(job),
                          {keep_first_warning, &task->warning}};
    bool ok = mesh_export(task->scene, request, &task->report, &job->error);
    scene_destroy(task->scene);
    return ok;
}

void mesh_task_start(MeshTask *task, Editor *editor, const char *path)
{
    task->path = path_of(path);
    task->warning.text[0] = '\0';
    task->scene = scene_copy(editor->session.scene);
    if (task->scene)
        job_start(&task->job, make_mesh, task);
    else
        editor_complain(editor, "No mesh: out of memory");
}

void mesh_task_update(MeshTask *task, Editor *editor)
{
    if (!job_collect(&task->job, false))
        return;
    const MeshReport *report = &task->report;
    if (task->job.succeeded)
        editor_say(editor, "Wrote %s: %u triangles in %u shell%s. Size %.4g × %.4g × %.4g, volume %.4g. %s",
                   path_name(task->path.text), report->triangles, report->shells, report->shells == 1 ? "" : "s",
                   report->size.x, report->size.y, report->size.z, report->volume, task->warning.text);
    else if (task->job.cancelled)
        editor_say(editor, "Cancelled: %s was not written", path_name(task->path.text));
    else
        editor_complain(editor, "No mesh: %s", task->job.error.text);
}

void mesh_task_stop(MeshTask *task)
{
    job_stop(&task->job);
    mesh_preview_drop(&task->preview, true);
}

bool export_shader_source(Editor *editor, const char *name, const char *shader_folder, Text *source)
{
    Error error;
    bool ok = shadertoy_write(editor->session.scene, editor->session.shape,
                              (ShadertoyOptions){editor->view.viewpoint, name, shader_folder}, source, &error);
    if (!ok)
        editor_complain(editor, "No shader: %s", error.text);
    return ok;
}

static bool write_text(const Text *text, const char *path, Error *error)
{
    AtomicFile file;
    if (!atomic_file_open(&file, path, error))
        return false;
    (void)fwrite(text->bytes, 1, text->size, file.stream); // The commit checks it.
    return atomic_file_commit(&file, error);
}

void export_shader_file(Editor *editor, const char *name, const char *shader_folder, const char *path)
{
    Text source = {0};
    Error error;
    if (export_shader_source(editor, name, shader_folder, &source)) {
        if (write_text(&source, path, &error))
            editor_say(editor, "Wrote %s: paste it into a new shader at Shadertoy", path_name(path));
        else
            editor_complain(editor, "%s", error.text);
    }
    text_release(&source);
}
