#include "viewer/analysis/repair_task.h"

#include "scene/scene_job.h"
#include "viewer/session_version.h"

static bool run_repair(Job *job)
{
    RepairTask *task = job->request.context;
    Scene *copy = scene_job_copy(job);
    History history = {.scene = copy};
    double weld = task->weld > 0 ? task->weld : contacts_default_tolerance(copy);
    task->report = repair_scene(&history, (RepairOptions){.weld = weld, .progress = job_progress(job)});
    bool ok = !history.failed || error_set(&job->error, "%s", history.error.text);
    history_release(&history);
    return ok;
}

void repair_task_start(RepairTask *task, Editor *editor, double weld)
{
    if (task->job.running)
        return;
    const Scene *scene = editor->session.scene;
    task->shared = (SlotCounts){scene->node_slots, scene->segment_slots};
    task->weld = weld;
    scene_job_start(&task->job, scene,
                    (JobRequest){run_repair, task, session_version(&editor->session), .keep_input = true});
}

void repair_task_cancel(RepairTask *task)
{
    job_release(&task->job);
}

void repair_commit(Editor *editor, const char *name, const char *done, const RepairReport *report)
{
    if (report->loops > 0)
        editor_complain(editor, "%s; %s", done, repair_loop_warning(report).text);
    else
        editor_say(editor, "%s", done);
    editor_commit(editor, name); // Last, so that the message of a failure replaces the one above.
}

void repair_task_update(RepairTask *task, Editor *editor)
{
    History *history = &editor->session.history;
    if (!task->job.running || editor->mode != MODE_IDLE || history->open_count > 0)
        return;
    if (!job_check_version(&task->job, session_version(&editor->session))) {
        editor_complain(editor, "The repair was stopped, as the scene has been edited");
    } else if (!job_collect(&task->job, false)) {
        return;
    } else if (task->job.outcome != JOB_SUCCEEDED) {
        editor_complain(editor, "Repair failed: %s", task->job.error.text);
    } else {
        adopt_copy(history, scene_job_copy(&task->job), task->shared);
        repair_commit(editor, "Repair", repair_summary(&task->report).text, &task->report);
    }
    repair_task_cancel(task);
}
