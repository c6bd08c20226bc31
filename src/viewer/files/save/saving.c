#include "viewer/files/save/saving.h"

#include "viewer/files/file_report.h"
#include "viewer/files/open/opening.h"
#include "viewer/files/paths/path_prompt.h"

const Scene *saving_scene_with_camera(Workspace *workspace, SceneFormat format)
{
    Scene *scene = editor_model(&workspace->editor)->scene;
    scene->viewpoint =
        upright_view_for_file(&workspace->editor.upright, &workspace->editor.view, workspace->editor.session.shape);
    scene->has_viewpoint = scene_format_info(format)->is_native;
    return scene;
}

static void keep_download(Workspace *workspace)
{
    bool is_recovering = workspace->load.job.running && workspace->loading == PENDING_RECOVER;
    if (workspace->pending != PENDING_RECOVER && !is_recovering)
        recovery_discard_downloads(&workspace->recovery);
    recovery_start_copy(&workspace->recovery, saving_recovery_input(workspace), NULL); // An update would try again.
}

// Reports a collected save, and returns whether its file is now the document. A file whose format cannot hold the whole
// scene is only an export.
static bool record_save(Workspace *workspace)
{
    SaveTask *save = &workspace->save;
    Editor *editor = &workspace->editor;
    const char *name = path_name(save->path.text);
    if (!report_unless_succeeded(editor, &save->job, name, "saved", "Not saved"))
        return false;
    Message saved =
        save->job.warnings.count > 0 ? warning_list_summary(&save->job.warnings) : message_format("%s", name);
    report_warnings(editor, "Saving", name, &save->job.warnings);
    if (platform_same_file(save->path.text, workspace->document.path.text))
        document_dismiss(&workspace->document, save->written); // Never reload a lossy copy of the scene.
    if (!save->holds_scene) {
        editor_complain(editor, "%s %s, but %s. Save as .seg to keep everything.", report_wrote(), name,
                        save->loss.text);
        return false;
    }
    Document *document = &workspace->document;
    *document = (Document){.format = scene_format_of_path(name),
                           .overrides = document->overrides,
                           .was_downloaded = platform_is_browser(),
                           .saved_state = save->job.request.version.state,
                           .known = save->written};
    document->overrides.scale = 0; // The file has the scaled lengths, so a reload must not scale them again.
    document_name(document, save->path.text, NULL);
    if (document->was_downloaded)
        keep_download(workspace);
    else if (workspace_is_unsaved(workspace))
        recovery_renew(&workspace->recovery);
    else
        recovery_discard_own(&workspace->recovery);
    editor_say(editor, "%s %s", document->was_downloaded ? report_wrote() : "Saved", saved.text);
    return true;
}

void saving_update(Workspace *workspace)
{
    if (!job_collect(&workspace->save.job, false))
        return;
    if (record_save(workspace))
        pending_ask_or_run(workspace);
    else
        pending_cancel(workspace);
}

// Before a save to `path`: cancels an unfinished save to the same file, and waits for one to another.
static void end_earlier_save(Workspace *workspace, const char *path)
{
    SaveTask *save = &workspace->save;
    bool needless = strcmp(save->path.text, path) == 0;
    if ((needless ? job_stop(&save->job) : job_collect(&save->job, true)) &&
        (save->job.outcome == JOB_SUCCEEDED || !needless))
        record_save(workspace);
}

void saving_start(Workspace *workspace, Path path)
{
    SceneFormat format = scene_format_of_path(path.text);
    const SceneFormatInfo *info = scene_format_info(format);
    if (info->is_tracing && !workspace->may_renumber &&
        scene_format_renumbers(editor_model(&workspace->editor)->scene, format)) {
        error_write(&workspace->reason,
                    "In %s, ids must rise from parent to child, and here some do not. Notes that "
                    "refer to ids would no longer match. A .seg file keeps them.",
                    info->type.title);
        workspace->proposed = path;
        workspace->proposed_status = platform_status(path.text);
        workspace->prompt = PROMPT_RENUMBER;
        return;
    }
    end_earlier_save(workspace, path.text);
    if (workspace->loading == PENDING_RELOAD)
        load_task_stop(&workspace->load);
    workspace->prompt = PROMPT_NONE;
    save_task_start(&workspace->save, saving_scene_with_camera(workspace, format),
                    session_version(editor_model(&workspace->editor)), path.text, platform_status(path.text));
    saving_update(workspace);
}

void workspace_save(Workspace *workspace)
{
    const Document *document = &workspace->document;
    end_earlier_save(workspace, document->path.text);
    if (!document->path.text[0]) {
        workspace_ask_path(workspace, PURPOSE_SAVE, ".seg");
    } else if (!scene_format_info(document->format)->is_native &&
               sources_are_mixed(&workspace->sources, editor_model(&workspace->editor)->scene)) {
        error_write(&workspace->reason, "Saving over %s would put other files' nodes in it.", document->name.text);
        workspace->proposed = document_free_name_beside(document);
        workspace->prompt = PROMPT_SAVE_BESIDE;
    } else if (!document_can_hold(document, editor_model(&workspace->editor)->scene, &workspace->reason)) {
        workspace->proposed = document_free_name_beside(document);
        workspace->prompt = PROMPT_SAVE_BESIDE;
    } else if (document_changed_on_disk(document)) {
        workspace->proposed = document_free_name_beside(document);
        error_write(&workspace->reason, "Overwriting it would lose those changes. Keeping both saves this scene as %s.",
                    path_name(workspace->proposed.text));
        workspace->prompt = PROMPT_CHANGED;
    } else {
        saving_start(workspace, document->path);
    }
}

// Looks for a free name again, since the proposed one may have been taken meanwhile.
void saving_start_beside(Workspace *workspace)
{
    saving_start(workspace, document_free_name_beside(&workspace->document));
}

// The file may have changed on disk while the question was up.
void saving_start_renumbered(Workspace *workspace)
{
    workspace->may_renumber = true;
    if (strcmp(workspace->proposed.text, workspace->document.path.text) == 0 &&
        !path_status_equal(platform_status(workspace->proposed.text), workspace->proposed_status))
        workspace_save(workspace);
    else
        saving_start(workspace, workspace->proposed);
}

RecoveryInput saving_recovery_input(Workspace *workspace)
{
    const History *history = &editor_model(&workspace->editor)->history;
    RecoveryInput input = {saving_scene_with_camera(workspace, FORMAT_SEG),
                           history_state(history),
                           workspace_is_unsaved(workspace),
                           history->open_count > 0,
                           workspace->document.path.text,
                           workspace->document.known,
                           workspace->document.name.text,
                           workspace->document.was_downloaded && !workspace_is_unsaved(workspace),
                           .mirror = workspace->editor.session.mirror};
    for (ReferenceView view = 0; view < REFERENCE_VIEW_COUNT; view++)
        input.pictures[view] = reference_files_given(&workspace->references, input.scene, view);
    return input;
}

bool workspace_rescue(Workspace *workspace, Error *error)
{
    editor_interrupt(&workspace->editor);
    if (job_collect(&workspace->save.job, true))
        record_save(workspace);
    return !workspace_is_unsaved(workspace) ||
           recovery_write_now(&workspace->recovery, saving_recovery_input(workspace), error);
}
