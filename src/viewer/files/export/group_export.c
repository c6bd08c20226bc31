#include "viewer/files/export/group_export.h"

#include "scene/graph/scene_extract.h"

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
    if (scene_format_of_path(path) != FORMAT_SEG) { // The name and the colour only told it from the other groups.
        group->settings.blend = scene_group_blend(group, 0);
        group->groups[0] = (SceneGroup){0};
    }
    save_task_start(task, group, 0, path, platform_status(path));
    scene_destroy(group);
    group_export_update(task, editor);
}

void segments_export_start(SaveTask *task, Editor *editor, const char *path)
{
    if (job_collect(&task->job, true))
        report(task, editor);
    save_task_start(task, editor->session.scene, 0, path, platform_status(path));
    group_export_update(task, editor);
}

void group_export_update(SaveTask *task, Editor *editor)
{
    if (job_collect(&task->job, false))
        report(task, editor);
}
