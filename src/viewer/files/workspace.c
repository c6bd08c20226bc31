#include "viewer/files/workspace.h"

#include "base/allocate.h"
#include "viewer/files/add_file.h"
#include "viewer/files/export/group_export.h"
#include "viewer/files/export/share.h"

static const uint64_t NEVER_SAVED = UINT64_MAX;
static const double JOB_POLL_SECONDS = 0.05;
static const double NEW_SCENE_BLEND = 0.15; // about the first node's radius, so that joints are smooth from the start

static uint64_t current_state(const Workspace *workspace)
{
    return history_state(&workspace->editor.session.history);
}

bool workspace_is_unsaved(const Workspace *workspace)
{
    return current_state(workspace) != workspace->document.saved_state;
}

// Whether the scene can be replaced, or a question asked, without breaking into a gesture or another question.
static bool is_at_rest(const Workspace *workspace)
{
    const Editor *editor = &workspace->editor;
    return workspace->prompt == PROMPT_NONE && editor->mode == MODE_IDLE && editor->session.history.open_count == 0;
}

static void take_scene(Workspace *workspace, PreparedScene *prepared, const char *path, const char *name)
{
    LoadedScene loaded = prepared->loaded;
    Document document = {.format = loaded.format, .left_behind = loaded.left_behind, .known = loaded.source};
    document_name(&document, path, name);
    workspace->document = document;
    sources_release(&workspace->sources);
    workspace->scenes_opened++;
    workspace->reloaded = workspace->may_renumber = false;
    editor_adopt(&workspace->editor, prepared->session);
    recovery_follow(&workspace->recovery, prepared->replica);
    *prepared = (PreparedScene){0};
}

static bool open_loaded(Workspace *workspace, LoadedScene loaded, const char *path, const char *name, Error *error)
{
    PreparedScene prepared;
    if (!prepared_scene_build(&prepared, loaded, path ? path : name, error))
        return false;
    take_scene(workspace, &prepared, path, name);
    return true;
}

bool workspace_start(Workspace *workspace, LoadedScene loaded, const char *path, const char *name, Error *error)
{
    recovery_search(&workspace->recovery);
    return open_loaded(workspace, loaded, path, name, error);
}

bool workspace_set_sources(Workspace *workspace, const char *const *paths, size_t count, Error *error)
{
    workspace->document = (Document){.format = FORMAT_SEG, .overrides = workspace->document.overrides};
    document_name(&workspace->document, NULL, sources_joint_name(paths, count).text);
    workspace->browser.folder = path_folder(path_absolute(paths[0]).text);
    return sources_add_merged(&workspace->sources, workspace->editor.session.scene, paths, count) ||
           error_out_of_memory(error);
}

void workspace_release(Workspace *workspace)
{
    mesh_task_stop(&workspace->mesh);
    load_task_stop(&workspace->load);
    job_collect(&workspace->save.job, true);
    job_collect(&workspace->group_export.job, true);
    job_collect(&workspace->share.job, true);
    sources_release(&workspace->sources);
    text_release(&workspace->several_text);
    free((void *)workspace->several);
    if (workspace->quit)
        recovery_discard_own(&workspace->recovery);
    recovery_release(&workspace->recovery);
    browser_release(&workspace->browser);
    editor_release(&workspace->editor);
}

// Part of a scene is not tied to its origin, where a save would replace the whole.
static void take_recovered(Workspace *workspace, PreparedScene *prepared)
{
    const RecoverySlot *found = &workspace->recovery.found;
    bool partial = recovery_found_is_cut_short(&workspace->recovery);
    const char *origin = found->origin.text[0] && !partial ? found->origin.text : NULL;
    if (origin && scene_format_of_path(origin) != FORMAT_SEG) {
        prepared->loaded.format = scene_format_of_path(origin);
        prepared->loaded.left_behind = "whatever else it has"; // That is known only by reading it.
    }
    if (partial)
        editor_complain(&workspace->editor, "Recovered only part of the scene: the copy was cut short, at %.0f%%",
                        floor(100.0 * (double)prepared->loaded.source.size / (double)found->whole_size));
    else
        editor_say(&workspace->editor, "Recovered. Save it to keep it.");
    prepared->loaded.source = found->origin_status;
    take_scene(workspace, prepared, origin, partial ? "recovered-part.seg" : "recovered.seg");
    workspace->document.saved_state = NEVER_SAVED;
    if (!found->origin_status.modified_ns) // No change is known of, so only a save will ask.
        document_dismiss(&workspace->document, platform_status(workspace->document.path.text));
    recovery_adopt_found(&workspace->recovery);
}

static void take_reloaded(Workspace *workspace, PreparedScene *prepared)
{
    Editor *editor = &workspace->editor;
    Viewport view = editor->view;
    prepared->session.mirror = editor->session.mirror;
    take_scene(workspace, prepared, workspace->load.request.path.text, NULL);
    workspace->document.overrides = workspace->load.request.overrides;
    workspace->reloaded = true;
    editor->view = view;
    editor_say(editor, "Reloaded %s, which changed on disk", workspace->document.name.text);
}

static void report_failed_load(Workspace *workspace)
{
    const Job *job = &workspace->load.job;
    bool reloading = workspace->loading == PENDING_RELOAD;
    bool partial = workspace->loading == PENDING_RECOVER && recovery_found_is_cut_short(&workspace->recovery);
    if (reloading)
        document_dismiss(&workspace->document, workspace->document.seen);
    if (job->cancelled)
        editor_say(&workspace->editor, "Cancelled: %s was not opened", path_name(workspace->load.request.path.text));
    else
        editor_complain(&workspace->editor, "Not %s: %s%s",
                        reloading                           ? "reloaded"
                        : workspace->load.request.only_read ? "added"
                                                            : "opened",
                        partial ? "the copy was cut short: " : "", job->error.text);
}

static void finish_load(Workspace *workspace)
{
    LoadTask *load = &workspace->load;
    if (workspace->save.job.running || !job_collect(&load->job, false))
        return;
    if (!load->job.succeeded || load->job.cancelled) {
        report_failed_load(workspace);
    } else if (load->request.only_read) {
        add_file_to_scene(&workspace->editor, &workspace->document, &workspace->sources, load);
    } else if (workspace_is_unsaved(workspace) && current_state(workspace) != workspace->state_at_load) {
        // These edits were made during the load, and nobody has agreed to lose them.
        if (workspace->loading != PENDING_RELOAD) {
            workspace->pending = workspace->loading;
            workspace->pending_subject = load->request.path;
            workspace->reason.text[0] = '\0';
            workspace->prompt = PROMPT_UNSAVED;
        }
    } else {
        if (workspace->loading == PENDING_RECOVER)
            take_recovered(workspace, &load->prepared);
        else if (workspace->loading == PENDING_RELOAD)
            take_reloaded(workspace, &load->prepared);
        else
            take_scene(workspace, &load->prepared, load->request.path.text, NULL);
        if (workspace->loading == PENDING_OPEN_SEVERAL &&
            !workspace_set_sources(workspace, workspace->several, workspace->several_count, &load->job.error))
            editor_complain(&workspace->editor, "%s", load->job.error.text);
        else if (load->complaints.count > 0)
            editor_complain(&workspace->editor, "%s", complaints_summary(&load->complaints).text);
    }
    prepared_scene_release(&load->prepared);
}

static void start_load(Workspace *workspace, PendingAction purpose, LoadRequest request)
{
    workspace->loading = purpose;
    workspace->state_at_load = current_state(workspace);
    load_task_start(&workspace->load, request);
    finish_load(workspace);
}

void workspace_reload(Workspace *workspace)
{
    const Document *document = &workspace->document;
    start_load(workspace, PENDING_RELOAD, (LoadRequest){.path = document->path, .overrides = document->overrides});
}

void workspace_add(Workspace *workspace, const char *path)
{
    editor_interrupt(&workspace->editor);
    workspace->prompt = PROMPT_NONE;
    start_load(workspace, PENDING_NONE, (LoadRequest){.path = path_of(path), .only_read = true});
}

static LoadedScene new_scene(Error *error)
{
    LoadedScene empty = {.scene = scene_create(), .format = FORMAT_SEG};
    if (empty.scene)
        empty.scene->settings.blend = NEW_SCENE_BLEND;
    else
        error_write(error, "out of memory");
    return empty;
}

static void stop_asking(Workspace *workspace)
{
    workspace->pending = PENDING_NONE;
    workspace->prompt = PROMPT_NONE;
}

// Ends the questions, and does whatever was waiting for them.
static void run_pending_action(Workspace *workspace)
{
    PendingAction pending = workspace->pending;
    const char *subject = workspace->pending_subject.text;
    stop_asking(workspace);
    Error error;
    bool ok = true;
    if (pending == PENDING_QUIT)
        workspace->quit = true;
    else if (pending == PENDING_NEW)
        ok = open_loaded(workspace, new_scene(&error), NULL, "untitled.seg", &error);
    else if (pending == PENDING_EXAMPLE)
        ok = open_loaded(workspace, example_load(subject, &error), NULL, subject, &error);
    else if (pending == PENDING_OPEN)
        start_load(workspace, pending, (LoadRequest){.path = workspace->pending_subject});
    else if (pending == PENDING_OPEN_SEVERAL)
        start_load(workspace, pending,
                   (LoadRequest){.path = workspace->pending_subject,
                                 .several = workspace->several,
                                 .several_count = workspace->several_count});
    else if (pending == PENDING_RELOAD)
        workspace_reload(workspace);
    else if (pending == PENDING_RECOVER && workspace->recovery.found.lock)
        start_load(workspace, pending, (LoadRequest){.path = workspace->recovery.found.scene_path});
    else if (pending == PENDING_RECOVER)
        ok = error_set(&error, "there is nothing to recover");
    if (!ok)
        editor_complain(&workspace->editor, "Not opened: %s", error.text);
}

static void ask_or_go_ahead(Workspace *workspace)
{
    workspace->reason.text[0] = '\0';
    if (workspace->pending != PENDING_NONE && workspace_is_unsaved(workspace))
        workspace->prompt = PROMPT_UNSAVED;
    else
        run_pending_action(workspace);
}

void workspace_request(Workspace *workspace, PendingAction pending, const char *subject)
{
    editor_interrupt(&workspace->editor);
    load_task_stop(&workspace->load);
    workspace->pending = pending;
    workspace->pending_subject = path_of(subject ? subject : "");
    workspace->prompt = PROMPT_NONE;
    if (!workspace->save.job.running) // Otherwise the end of the save does this.
        ask_or_go_ahead(workspace);
}

void workspace_request_files(Workspace *workspace, const char *paths, size_t count)
{
    load_task_stop(&workspace->load); // It may be reading the last list.
    Text *text = &workspace->several_text;
    text_release(text);
    for (size_t i = 0; i < count; i++)
        text_append_bytes(text, paths + text->size, strlen(paths + text->size) + 1);
    free((void *)workspace->several);
    workspace->several = (const char **)allocate_zeroed(count, sizeof *workspace->several);
    if (text->failed || !workspace->several) {
        stop_asking(workspace);
        editor_complain(&workspace->editor, "Not opened: out of memory");
        return;
    }
    for (size_t i = 0; i < count; i++)
        workspace->several[i] = i == 0 ? text->bytes : strchr(workspace->several[i - 1], '\0') + 1;
    workspace->several_count = count;
    workspace_request(workspace, count > 1 ? PENDING_OPEN_SEVERAL : PENDING_OPEN, paths);
}

// The camera is part of a .seg file, though moving it is no edit.
static const Scene *scene_with_camera(Workspace *workspace, SceneFormat format)
{
    Scene *scene = workspace->editor.session.scene;
    scene->viewpoint = workspace->editor.view.viewpoint;
    scene->has_viewpoint = format == FORMAT_SEG;
    return scene;
}

// Tells how a collected save went, and returns whether the scene now belongs to its file. A format that cannot hold the
// whole scene gets only a copy.
static bool record_save(Workspace *workspace)
{
    const SaveTask *save = &workspace->save;
    Editor *editor = &workspace->editor;
    const char *name = path_name(save->path.text);
    if (save->conflict)
        editor_complain(editor, "Not saved: another program has just changed %s", name);
    else if (!save->job.succeeded && save->job.cancelled)
        editor_say(editor, "Cancelled: %s was not saved", name);
    else if (!save->job.succeeded)
        editor_complain(editor, "Not saved: %s", save->job.error.text);
    else if (!save->holds_scene)
        editor_complain(editor, "Wrote %s, but %s. Save as .seg to keep everything.", name, save->loss.text);
    if (save->job.succeeded && platform_same_file(save->path.text, workspace->document.path.text))
        document_dismiss(&workspace->document, save->written); // A lossy copy of the scene is not to be reloaded.
    if (!save->holds_scene)
        return false;
    Document *document = &workspace->document;
    *document = (Document){.format = scene_format_of_path(name),
                           .overrides = document->overrides,
                           .saved_state = save->state,
                           .known = save->written};
    document_name(document, save->path.text, NULL);
    if (workspace_is_unsaved(workspace))
        recovery_renew(&workspace->recovery);
    else
        recovery_discard_own(&workspace->recovery);
    editor_say(editor, "Saved %s", save->complaints.count > 0 ? save->complaints.first.text : document->name.text);
    return true;
}

// Whatever was waiting goes ahead only if the scene was saved.
static void finish_save(Workspace *workspace)
{
    if (!job_collect(&workspace->save.job, false))
        return;
    if (record_save(workspace))
        ask_or_go_ahead(workspace);
    else
        stop_asking(workspace);
}

// Makes way for a save to `path`, which makes an unfinished one to the same file needless.
static void end_earlier_save(Workspace *workspace, const char *path)
{
    SaveTask *save = &workspace->save;
    bool needless = strcmp(save->path.text, path) == 0;
    if ((needless ? job_stop(&save->job) : job_collect(&save->job, true)) && (save->job.succeeded || !needless))
        record_save(workspace);
}

static void save_to(Workspace *workspace, Path path)
{
    // Of the formats that lose ids, only SWC has any that people refer to.
    if (scene_format_of_path(path.text) == FORMAT_SWC && !workspace->may_renumber &&
        scene_format_renumbers(workspace->editor.session.scene, FORMAT_SWC)) {
        error_write(&workspace->reason, "In SWC, ids must rise from parent to child, and here some do not. Notes that "
                                        "refer to ids would no longer match. A .seg file keeps them.");
        workspace->proposed = path;
        workspace->proposed_status = platform_status(path.text);
        workspace->prompt = PROMPT_RENUMBER;
        return;
    }
    end_earlier_save(workspace, path.text);
    if (workspace->loading == PENDING_RELOAD)
        load_task_stop(&workspace->load);
    workspace->prompt = PROMPT_NONE;
    save_task_start(&workspace->save, scene_with_camera(workspace, scene_format_of_path(path.text)),
                    current_state(workspace), path.text, platform_status(path.text));
    finish_save(workspace);
}

void workspace_save(Workspace *workspace)
{
    const Document *document = &workspace->document;
    end_earlier_save(workspace, document->path.text);
    if (!document->path.text[0]) {
        workspace_ask_path(workspace, PURPOSE_SAVE, ".seg");
    } else if (document->format != FORMAT_SEG &&
               sources_are_mixed(&workspace->sources, workspace->editor.session.scene)) {
        error_write(&workspace->reason, "Saving over %s would put other files' nodes in it.", document->name.text);
        workspace->proposed = document_free_name_beside(document);
        workspace->prompt = PROMPT_SAVE_BESIDE;
    } else if (!document_can_hold(document, workspace->editor.session.scene, &workspace->reason)) {
        workspace->proposed = document_free_name_beside(document);
        workspace->prompt = PROMPT_SAVE_BESIDE;
    } else if (document_changed_on_disk(document)) {
        workspace->proposed = document_free_name_beside(document);
        error_write(&workspace->reason, "Overwriting it would lose those changes. Keeping both saves this scene as %s.",
                    path_name(workspace->proposed.text));
        workspace->prompt = PROMPT_CHANGED;
    } else {
        save_to(workspace, document->path);
    }
}

static void write_proposed(Workspace *workspace)
{
    const char *path = workspace->proposed.text;
    workspace->prompt = PROMPT_NONE;
    if (workspace->purpose == PURPOSE_SAVE)
        save_to(workspace, workspace->proposed);
    else if (workspace->purpose == PURPOSE_GROUP)
        group_export_start(&workspace->group_export, &workspace->editor, path);
    else if (workspace->purpose == PURPOSE_SEGMENTS)
        segments_export_start(&workspace->group_export, &workspace->editor, path);
    else if (workspace->purpose == PURPOSE_SHARE)
        share_start(&workspace->share, &workspace->editor, scene_with_camera(workspace, FORMAT_SEG), path_name(path));
    else if (workspace->purpose == PURPOSE_SCREENSHOT)
        workspace->screenshot = workspace->proposed;
    else if (workspace->purpose == PURPOSE_MESH)
        mesh_task_start(&workspace->mesh, &workspace->editor, path);
    else
        export_shader_file(&workspace->editor, workspace->document.name.text, workspace->shader_folder, path);
}

static void take_typed_path(Workspace *workspace)
{
    Browser *browser = &workspace->browser;
    Path path;
    if (!browser_submit(browser, &path))
        return;
    if (workspace->purpose == PURPOSE_OPEN || workspace->purpose == PURPOSE_ADD) {
        if (platform_status(path.text).kind == PATH_MISSING)
            error_write(&browser->problem, "There is no %s", path.text);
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

// The name was free when it was proposed, which may have been long ago.
static void save_beside(Workspace *workspace)
{
    save_to(workspace, document_free_name_beside(&workspace->document));
}

// The file may have changed on disk while the question was up.
static void save_renumbered(Workspace *workspace)
{
    workspace->may_renumber = true;
    if (strcmp(workspace->proposed.text, workspace->document.path.text) == 0 &&
        !path_status_equal(platform_status(workspace->proposed.text), workspace->proposed_status))
        workspace_save(workspace);
    else
        save_to(workspace, workspace->proposed);
}

void workspace_answer(Workspace *workspace, Answer answer)
{
    Prompt prompt = workspace->prompt;
    bool yes = answer == ANSWER_YES;
    if (answer == ANSWER_NONE || prompt == PROMPT_NONE)
        return;
    if (answer == ANSWER_CANCEL)
        stop_asking(workspace);
    else if (prompt == PROMPT_UNSAVED && yes)
        workspace_save(workspace);
    else if (prompt == PROMPT_UNSAVED)
        run_pending_action(workspace);
    else if ((prompt == PROMPT_SAVE_BESIDE || prompt == PROMPT_CHANGED) && yes)
        save_beside(workspace);
    else if (prompt == PROMPT_CHANGED)
        save_to(workspace, workspace->document.path);
    else if (prompt == PROMPT_RENUMBER && yes)
        save_renumbered(workspace);
    else if (prompt == PROMPT_SAVE_BESIDE || prompt == PROMPT_RENUMBER)
        workspace_ask_path(workspace, PURPOSE_SAVE, ".seg");
    else if (prompt == PROMPT_PATH)
        take_typed_path(workspace);
    else if (yes)
        write_proposed(workspace);
    else
        workspace->prompt = PROMPT_PATH;
}

static RecoverySubject subject_of(Workspace *workspace)
{
    const History *history = &workspace->editor.session.history;
    return (RecoverySubject){scene_with_camera(workspace, FORMAT_SEG),
                             history_state(history),
                             workspace_is_unsaved(workspace),
                             history->open_count > 0,
                             workspace->document.path.text,
                             workspace->document.known};
}

double workspace_update(Workspace *workspace, double now_s)
{
    mesh_task_update(&workspace->mesh, &workspace->editor);
    if (workspace->prompt != PROMPT_PATH || workspace->purpose != PURPOSE_MESH)
        mesh_preview_drop(&workspace->mesh.preview, false);
    group_export_update(&workspace->group_export, &workspace->editor);
    share_update(&workspace->share, &workspace->editor);
    if (is_at_rest(workspace))
        finish_save(workspace);
    if (is_at_rest(workspace))
        finish_load(workspace);
    Error error = {""};
    double wait_s = recovery_update(&workspace->recovery, subject_of(workspace), now_s, &error);
    if (error.text[0])
        editor_complain(&workspace->editor, "No recovery copy: %s", error.text);
    return workspace_is_busy(workspace) ? min_of(wait_s, JOB_POLL_SECONDS) : wait_s;
}

bool workspace_is_busy(const Workspace *workspace)
{
    return workspace->mesh.job.running || workspace->save.job.running || workspace->load.job.running ||
           workspace->group_export.job.running || workspace->mesh.preview.job.running || workspace->share.job.running;
}

void workspace_watch_file(Workspace *workspace, double now_s)
{
    if (workspace->save.job.running || workspace->load.job.running)
        return;
    document_poll(&workspace->document, now_s);
    if (workspace->document.outdated && !workspace_is_unsaved(workspace) && is_at_rest(workspace))
        workspace_reload(workspace);
}

bool workspace_rescue(Workspace *workspace, Error *error)
{
    editor_interrupt(&workspace->editor);
    if (job_collect(&workspace->save.job, true))
        record_save(workspace);
    return !workspace_is_unsaved(workspace) || recovery_write_now(&workspace->recovery, subject_of(workspace), error);
}
