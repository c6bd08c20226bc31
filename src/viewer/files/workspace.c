#include "viewer/files/workspace.h"

#include "viewer/files/export/scene_export.h"

#include <stdlib.h>

static const double JOB_POLL_SECONDS = 0.05;

void workspace_release(Workspace *workspace)
{
    mesh_task_release(&workspace->mesh);
    load_task_stop(&workspace->load);
    save_task_release(&workspace->save);
    save_task_release(&workspace->scene_export);
    reference_files_release(&workspace->references);
    text_release(&workspace->pictures);
    sources_release(&workspace->sources);
    text_release(&workspace->several_text);
    free((void *)workspace->several);
    if (workspace->quit)
        recovery_discard_own(&workspace->recovery);
    recovery_release(&workspace->recovery);
    browser_release(&workspace->browser);
    editor_release(&workspace->editor);
}

// Whether the scene can be replaced, or a question asked, without interrupting a gesture or another question.
static bool is_at_rest(const Workspace *workspace)
{
    const Editor *editor = &workspace->editor;
    return workspace->prompt == PROMPT_NONE && editor->mode == MODE_IDLE && editor->session.history.open_count == 0 &&
           editor_model(editor)->history.open_count == 0;
}

static void write_proposed(Workspace *workspace)
{
    const char *path = workspace->proposed.text;
    workspace->prompt = PROMPT_NONE;
    if (workspace->purpose == PURPOSE_SAVE)
        saving_start(workspace, workspace->proposed);
    else if (workspace->purpose == PURPOSE_GROUP)
        scene_export_group(&workspace->scene_export, &workspace->editor, path);
    else if (workspace->purpose == PURPOSE_SEGMENTS)
        scene_export_all(&workspace->scene_export, &workspace->editor, path);
    else if (workspace->purpose == PURPOSE_SHARE)
        workspace->share = path_of(path_name(path));
    else if (workspace->purpose == PURPOSE_SCREENSHOT || workspace->purpose == PURPOSE_GIF)
        workspace->screenshot = workspace->proposed;
    else if (workspace->purpose == PURPOSE_MESH)
        mesh_task_export(&workspace->mesh, &workspace->editor, path);
    else
        export_shader_file(&workspace->editor, workspace->document.name.text, workspace->shader_folder, path);
}

static void take_typed_path(Workspace *workspace)
{
    Browser *browser = &workspace->browser;
    Path path;
    if (!browser_submit(browser, &path))
        return;
    if (purpose_info(workspace->purpose)->reads) {
        if (platform_status(path.text).kind == PATH_MISSING)
            error_write(&browser->problem, "There is no %s", browser->typed.text);
        else if (workspace->purpose == PURPOSE_REFERENCE || reference_is_picture(path.text))
            workspace_place_picture(workspace, path.text, false);
        else if (workspace->purpose == PURPOSE_ADD)
            workspace_add(workspace, path.text);
        else
            workspace_request(workspace, PENDING_OPEN, path.text);
        return;
    }
    if (!path_prompt_propose(workspace, path))
        return;
    // A download replaces nothing.
    if (platform_status(workspace->proposed.text).kind == PATH_FILE && !platform_is_browser())
        workspace->prompt = PROMPT_REPLACE;
    else
        write_proposed(workspace);
}

void workspace_answer(Workspace *workspace, Answer answer)
{
    Prompt prompt = workspace->prompt;
    bool yes = answer == ANSWER_YES;
    if (answer == ANSWER_NONE || prompt == PROMPT_NONE)
        return;
    if (answer == ANSWER_CANCEL)
        pending_cancel(workspace);
    else if (prompt == PROMPT_UNSAVED && yes)
        workspace_save(workspace);
    else if (prompt == PROMPT_UNSAVED)
        pending_run(workspace);
    else if ((prompt == PROMPT_SAVE_BESIDE || prompt == PROMPT_CHANGED) && yes)
        saving_start_beside(workspace);
    else if (prompt == PROMPT_CHANGED)
        saving_start(workspace, workspace->document.path);
    else if (prompt == PROMPT_RENUMBER && yes)
        saving_start_renumbered(workspace);
    else if (prompt == PROMPT_SAVE_BESIDE || prompt == PROMPT_RENUMBER)
        workspace_ask_path(workspace, PURPOSE_SAVE, ".seg");
    else if (prompt == PROMPT_PATH)
        take_typed_path(workspace);
    else if (yes)
        write_proposed(workspace);
    else
        workspace->prompt = PROMPT_PATH;
}

double workspace_update(Workspace *workspace, double now_s)
{
    mesh_task_update(&workspace->mesh, &workspace->editor);
    bool asks_path = workspace->prompt == PROMPT_PATH || workspace->prompt == PROMPT_REPLACE;
    if (!asks_path || workspace->purpose != PURPOSE_MESH)
        mesh_task_end_preview(&workspace->mesh);
    scene_export_update(&workspace->scene_export, &workspace->editor);
    if (is_at_rest(workspace))
        saving_update(workspace);
    if (is_at_rest(workspace))
        opening_update(workspace);
    if (is_at_rest(workspace))
        reference_files_update(&workspace->references, &workspace->editor, workspace->document.path.text, now_s);
    Error error = {""};
    double wait_s = recovery_update(&workspace->recovery, saving_recovery_input(workspace), now_s, &error);
    if (error.text[0])
        editor_complain(&workspace->editor, "No recovery copy: %s", error.text);
    return workspace_is_busy(workspace) ? min_of(wait_s, JOB_POLL_SECONDS) : wait_s;
}

bool workspace_is_busy(const Workspace *workspace)
{
    return workspace->mesh.job.running || workspace->save.job.running || workspace->load.job.running ||
           reference_files_are_busy(&workspace->references) || workspace->scene_export.job.running;
}

void workspace_watch_file(Workspace *workspace, double now_s)
{
    if (workspace->save.job.running || workspace->load.job.running)
        return;
    document_poll(&workspace->document, now_s);
    if (workspace->document.outdated && !workspace_is_unsaved(workspace) && is_at_rest(workspace))
        workspace_reload(workspace);
}
