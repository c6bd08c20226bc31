#include "viewer/files/export/mesh_task.h"

#include "io/mesh/mesh_file.h"
#include "scene/scene_job.h"
#include "viewer/files/file_report.h"
#include "viewer/session_version.h"
#include "viewer/ui/number_text.h"

static AssetOptions options_for(MeshSettings settings, Unit unit, const char *path)
{
    bool has_millimetres = settings.fit_mm > 0 || unit != UNIT_UNKNOWN;
    AssetOptions options = mesh_options_for_path(path, (AssetOptions){{.cell = settings.cell,
                                                                       .error = settings.error,
                                                                       .min_radius = settings.min_radius,
                                                                       .fit_mm = settings.fit_mm,
                                                                       .error_is_mm = has_millimetres,
                                                                       .min_radius_is_mm = has_millimetres},
                                                                      .most_triangles = (uint32_t)settings.triangles,
                                                                      .rig = settings.rig,
                                                                      .unclipped = settings.unclipped});
    MeshOptions *mesh = &options.mesh;
    mesh->upright = mesh->upright || !(settings.as_in_scene || options.for_games);
    if (mesh->upright)
        mesh->nozzle = settings.nozzle_mm > 0 ? settings.nozzle_mm : DEFAULT_NOZZLE_MM;
    if (settings.thickens_for_nozzle)
        mesh->min_radius = max_of(mesh->min_radius, mesh->nozzle);
    return options;
}

static bool same_options(AssetOptions one, AssetOptions other)
{
    MeshOptions a = one.mesh, b = other.mesh;
    return a.cell == b.cell && a.error == b.error && a.min_radius == b.min_radius && a.fit_mm == b.fit_mm &&
           a.nozzle == b.nozzle && a.upright == b.upright && a.colors == b.colors &&
           a.in_millimetres == b.in_millimetres && one.shading == other.shading && one.for_games == other.for_games &&
           one.most_triangles == other.most_triangles && one.rig == other.rig && one.unclipped == other.unclipped;
}

static bool build(Job *job)
{
    MeshTask *task = job->request.context;
    task->asset = asset_create(scene_job_copy(job), task->options, job_progress(job), job_warnings(job), &job->error);
    return task->asset != NULL;
}

static bool write_file(Job *job)
{
    const MeshTask *task = job->request.context;
    return mesh_save(task->asset, task->path.text, job_progress(job), &job->error);
}

// Abandons the mesh. Without `wait`, a job that is slow to stop is cleared up by a later call.
static void discard(MeshTask *task, bool wait)
{
    task->stage = MESH_TASK_IDLE;
    task->exporting = false;
    job_outdate(&task->job);
    job_collect(&task->job, wait);
    if (task->job.running)
        return;
    job_release(&task->job);
    asset_destroy(task->asset);
    task->asset = NULL;
    warning_list_release(&task->warnings);
}

static void build_unless_current(MeshTask *task, const Editor *editor, const char *path, bool wait)
{
    AssetOptions options = options_for(editor->tools.mesh, editor->session.scene->settings.unit, path);
    const EditSession *session = options.for_games ? editor_model(editor) : &editor->session; // A skin poses itself.
    JobVersion version = session_version(session);
    if (task->stage != MESH_TASK_IDLE && job_check_version(&task->job, version) && same_options(task->options, options))
        return;
    discard(task, wait);
    if (task->job.running)
        return;
    task->options = options;
    task->stage = MESH_TASK_BUILDING;
    scene_job_start(&task->job, session->scene, (JobRequest){build, task, .version = version});
}

static void collect_build(MeshTask *task)
{
    if (task->stage != MESH_TASK_BUILDING || !job_collect(&task->job, false))
        return;
    task->stage = MESH_TASK_BUILT;
    task->warnings = warning_list_take(&task->job.warnings);
}

bool mesh_task_preview(MeshTask *task, const Editor *editor, const char *path)
{
    if (task->exporting)
        return false;
    build_unless_current(task, editor, path, false);
    collect_build(task);
    return task->stage == MESH_TASK_BUILT;
}

void mesh_task_end_preview(MeshTask *task)
{
    if (!task->exporting)
        discard(task, false);
}

static void finish_export(MeshTask *task, Editor *editor)
{
    const char *name = path_name(task->path.text);
    if (report_unless_succeeded(editor, &task->job, name, "written", "No mesh")) {
        const MeshReport *report = &task->asset->mesh->report;
        Message unit = message_format("%s%s", report->unit ? " " : "", unit_symbol(report->unit));
        editor_say(editor, "Wrote %s: %u triangles in %u shell%s. Size %s × %s × %s%s, volume %s%s%s. %s", name,
                   report->triangles, report->shells, report->shells == 1 ? "" : "s", length_text(report->size.x).text,
                   length_text(report->size.y).text, length_text(report->size.z).text, unit.text,
                   length_text(report->volume).text, unit.text, report->unit ? "³" : "",
                   warning_list_summary(&task->warnings).text);
        report_warnings(editor, "Exporting", name, &task->warnings);
    }
    discard(task, true);
}

void mesh_task_update(MeshTask *task, Editor *editor)
{
    collect_build(task);
    if (!task->exporting || task->stage == MESH_TASK_BUILDING)
        return;
    if (task->stage == MESH_TASK_WRITING) {
        if (job_collect(&task->job, false))
            finish_export(task, editor);
    } else if (task->asset && !task->job.cancelled) {
        task->stage = MESH_TASK_WRITING;
        job_start(&task->job, (JobRequest){write_file, .context = task});
    } else {
        if (task->asset) // The build finished just as the user cancelled it.
            task->job.outcome = JOB_CANCELLED;
        finish_export(task, editor);
    }
}

void mesh_task_export(MeshTask *task, Editor *editor, const char *path)
{
    while (task->exporting) {
        job_wait(&task->job);
        mesh_task_update(task, editor);
    }
    build_unless_current(task, editor, path, true);
    task->exporting = true;
    task->path = path_of(path);
    mesh_task_update(task, editor);
}

void mesh_task_release(MeshTask *task)
{
    discard(task, true);
}
