#include "viewer/analysis/repair_task.h"

static bool run_repair(Job *job)
{
    RepairTask *task = job->context;
    History history = {.scene = task->copy};
    double weld = task->weld > 0 ? task->weld : contacts_default_tolerance(task->copy);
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
    *task = (RepairTask){.copy = scene_copy(scene),
                         .shared = {scene->node_slots, scene->segment_slots},
                         .state = history_state(&editor->session.history),
                         .weld = weld};
    if (task->copy)
        job_start(&task->job, run_repair, task);
    else
        editor_complain(editor, "Repair failed: out of memory");
}

void repair_task_cancel(RepairTask *task)
{
    job_stop(&task->job);
    scene_destroy(task->copy);
    task->copy = NULL;
}

void repair_commit(Editor *editor, const char *name, const char *done, const RepairReport *report)
{
    if (report->loops > 0)
        editor_complain(editor, "%s; %s", done, repair_loop_warning(report).text);
    else
        editor_say(editor, "%s", done);
    editor_commit(editor, name); // A failure has the last word.
}

void repair_task_update(RepairTask *task, Editor *editor)
{
    History *history = &editor->session.history;
    if (!task->job.running || editor->mode != MODE_IDLE || history->open_count > 0)
        return;
    if (history_state(history) != task->state) {
        editor_complain(editor, "The repair was stopped, as the scene has been edited");
    } else if (!job_collect(&task->job, false)) {
        return;
    } else if (!task->job.succeeded) {
        editor_complain(editor, "Repair failed: %s", task->job.error.text);
    } else {
        adopt_copy(history, task->copy, task->shared);
        repair_commit(editor, "Repair", repair_summary(&task->report).text, &task->report);
    }
    repair_task_cancel(task);
}
