#include "viewer/files/export/scene_export.h"

#include "scene/graph/scene_extract.h"
#include "scene/references.h"
#include "viewer/files/file_report.h"

#include <string.h>

void scene_export_update(SaveTask *task, Editor *editor)
{
    if (!job_collect(&task->job, false))
        return;
    bool is_page = platform_is_browser() && strcmp(path_folder(task->path.text).text, PLATFORM_SHARE_FOLDER) == 0;
    Path path = is_page ? path_with_extension(task->path.text, ".html") : task->path;
    const char *name = path_name(path.text);
    if (!report_unless_succeeded(editor, &task->job, name, "written", is_page ? "Not shared" : "Not written"))
        return;
    Message note = warning_list_summary(&task->job.warnings);
    report_warnings(editor, "Exporting", name, &task->job.warnings);
    if (is_page)
        editor_say(editor, "%s %s, which holds the editor and the scene", report_wrote(), name);
    else if (!task->holds_scene)
        editor_say(editor, "%s %s, but %s", report_wrote(), name, task->loss.text);
    else
        editor_say(editor, "%s %s", report_wrote(), note.text[0] ? note.text : name); // A note starts with the name.
}

static void start(SaveTask *task, Editor *editor, const Scene *scene, const char *path)
{
    job_wait(&task->job);
    scene_export_update(task, editor);
    save_task_start(task, scene, (JobVersion){0}, path, platform_status(path));
    scene_export_update(task, editor);
}

void scene_export_all(SaveTask *task, Editor *editor, const char *path)
{
    start(task, editor, editor->session.scene, path);
}

void scene_export_group(SaveTask *task, Editor *editor, const char *path)
{
    Error error;
    Scene *group = scene_extract_group(editor->session.scene, editor->session.group, &error);
    if (!group) {
        editor_complain(editor, "Not written: %s", error.text);
        return;
    }
    if (!scene_format_info(scene_format_of_path(path))->is_native) {
        // Its name and colour only told it from the other groups, so leaving them out loses nothing.
        group->settings.blend = scene_group_blend(group, 0);
        group->groups[0] = (SceneGroup){0};
    }
    start(task, editor, group, path);
    scene_destroy(group);
}

void scene_export_page(SaveTask *task, Editor *editor, const char *name)
{
    Scene *shared = scene_copy(editor_model(editor)->scene);
    if (!shared) {
        editor_complain(editor, "Not shared: out of memory");
        return;
    }
    references_remove_all(shared);
    start(task, editor, shared, path_join(PLATFORM_SHARE_FOLDER, path_with_extension(name, ".seg").text).text);
    scene_destroy(shared);
}
