#include "viewer/files/export/share.h"

void share_start(SaveTask *task, Editor *editor, const Scene *scene, const char *name)
{
    job_wait(&task->job);
    share_update(task, editor);
    Path path = path_join(PLATFORM_SHARE_FOLDER, path_with_extension(name, ".seg").text);
    save_task_start(task, scene, 0, path.text, platform_status(path.text));
}

void share_update(SaveTask *task, Editor *editor)
{
    if (!job_collect(&task->job, false))
        return;
    Path name = path_with_extension(path_name(task->path.text), ".html");
    if (task->job.succeeded)
        editor_say(editor, "Wrote %s, which holds the editor and the scene", name.text);
    else if (task->job.cancelled)
        editor_say(editor, "Cancelled: %s was not written", name.text);
    else
        editor_complain(editor, "Not shared: %s", task->job.error.text);
}
