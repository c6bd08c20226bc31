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
    task->shared = (SlotCounts){scene->node_slots, scene->segment_slots, scene->face_slots};
    task->shared_text = scene->text.size;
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
    Message line = message_format("%s", done);
    bool is_problem = false;
    for (RepairNote note = 0; note < REPAIR_NOTES; note++) {
        if (repair_note(report, note).text[0]) {
            line = message_format("%s; %s", line.text, repair_note(report, note).text);
            is_problem |= note != REPAIR_NOTE_KEPT;
        }
    }
    (is_problem ? editor_complain : editor_say)(editor, "%s", line.text);
    editor_commit(editor, name); // Last, so that the message of a failure replaces the one above.
}

// Welds merge keys, as new text in the copy. This stores that in the scene, and points the copy's keys at it.
static void adopt_new_keys(History *history, Scene *copy, size_t shared_size)
{
    if (copy->text.size <= shared_size)
        return;
    uint32_t first = (uint32_t)shared_size + 1, stored;
    if (!scene_store_text(history->scene, scene_text(copy, first), copy->text.size - first, &stored)) {
        history_out_of_memory(history);
        return;
    }
    for (Node *node = copy->nodes; node < copy->nodes + copy->node_slots; node++)
        node->data.style.keys += node->data.style.keys >= first ? stored - first : 0;
    for (Segment *segment = copy->segments; segment < copy->segments + copy->segment_slots; segment++)
        segment->keys += segment->keys >= first ? stored - first : 0;
}

static void adopt_moves(History *history, const Scene *copy, uint32_t shared_nodes)
{
    for (uint32_t node = 0; node < shared_nodes; node++) {
        Vec3 position = copy->nodes[node].data.position;
        if (copy->nodes[node].alive && !vec3_equal(position, history->scene->nodes[node].data.position) &&
            history_keep_position(history, node))
            scene_move_node(history->scene, node, position);
    }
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
        adopt_new_keys(history, scene_job_copy(&task->job), task->shared_text);
        adopt_moves(history, scene_job_copy(&task->job), task->shared.nodes);
        adopt_copy(history, scene_job_copy(&task->job), task->shared);
        repair_commit(editor, "Repair", repair_summary(&task->report).text, &task->report);
    }
    repair_task_cancel(task);
}
