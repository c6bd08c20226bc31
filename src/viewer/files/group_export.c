#include "group_export.h"

#include "scene_extract.h"

static void report(const SaveTask *task, Editor *editor)
{
    const char *name = path_name(task->path.text);
    if (task->conflict)
        editor_complain(editor, "Not written: another program has just changed %s", name);
    else if (!task->job.succeeded && task->job.cancelled)
        editor_say(editor, "Cancelled: %s was not written", name);
    else if (!task->job.succeeded)
        editor_complain(editor, "Not written: %s", task->job.error.text);
    else if (!task->holds_scene)
        editor_say(editor, "Wrote %s, but %s", name, task->loss.text);
    else
        editor_say(editor, "Wrote %s", name);
}

void group_export_start(SaveTask *task, Editor *editor, const char *path)
{
    if (job_collect(&task->job, true))
        report(task, editor);
    Error error;
    Scene *group = scene_extract_group(editor->session.scene, editor->session.group, &error);
    if (!group) {
        editor_complain(editor, "Not written: %s", error.text);
        return;
    }
    save_task_start(task, group, 0, path, platform_status(path));
    scene_destroy(group);
    group_export_update(task, editor);
}

void group_export_update(SaveTask *task, Editor *editor)
{
    if (job_collect(&task->job, false))
        report(task, editor);
}
