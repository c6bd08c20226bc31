#include "viewer/files/open/opening.h"

#include "base/allocate.h"
#include "viewer/animation/posing.h"
#include "viewer/files/file_report.h"
#include "viewer/files/open/add_file.h"

static const uint64_t NEVER_SAVED = UINT64_MAX;
static const double NEW_SCENE_BLEND = 0.15; // about the first node's radius, so that joints are smooth from the start

static void take_scene(Workspace *workspace, PreparedScene *prepared, const char *path, const char *name)
{
    LoadedScene loaded = prepared->loaded;
    Document document = {.format = loaded.format, .left_behind = loaded.left_behind, .known = loaded.source};
    document_name(&document, path, name);
    workspace->document = document;
    sources_release(&workspace->sources);
    reference_files_cancel(&workspace->references);
    workspace->scenes_opened++;
    workspace->reloaded = workspace->may_renumber = false;
    editor_adopt(&workspace->editor, prepared->session);
    editor_clear_notice(&workspace->editor);
    recovery_follow(&workspace->recovery, prepared->replica);
    *prepared = (PreparedScene){0};
}

static bool open_loaded(Workspace *workspace, LoadedScene loaded, const char *path, const char *name, Error *error)
{
    PreparedScene prepared;
    if (!prepared_scene_build(&prepared, loaded, path ? path : name, error))
        return false;
    take_scene(workspace, &prepared, path, name);
    const Scene *scene = workspace->editor.session.scene;
    if (!path && embedded_find(example_files, name) && scene->note_count > 0) {
        editor_say(&workspace->editor, "%s", scene_text(scene, scene->notes[0]));
        workspace->editor.opens_with_note = true;
        editor_start_view(&workspace->editor);
    }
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

// A partly recovered scene is not tied to its original file, since saving it would replace the whole with a part.
static void take_recovered(Workspace *workspace, PreparedScene *prepared, RecoverySlot *found)
{
    bool partial = recovery_slot_is_cut_short(found);
    const char *origin = found->origin.text[0] && !partial ? found->origin.text : NULL;
    if (origin && !scene_format_info(scene_format_of_path(origin))->is_native) {
        prepared->loaded.format = scene_format_of_path(origin);
        prepared->loaded.left_behind = "whatever else it has"; // That is known only by reading it.
    }
    double percent = partial ? floor(100.0 * (double)prepared->loaded.source.size / (double)found->whole_size) : 100;
    prepared->loaded.source = found->origin_status;
    prepared->session.mirror = found->mirror;
    take_scene(workspace, prepared, origin,
               partial               ? "recovered-part.seg"
               : found->name.text[0] ? found->name.text
                                     : "recovered.seg");
    if (partial)
        editor_complain(&workspace->editor, "Recovered only part of the scene: the copy was cut short, at %.0f%%",
                        percent);
    else
        editor_say(&workspace->editor, "Recovered. Save it to keep it.");
    workspace->document.saved_state = NEVER_SAVED;
    if (!found->origin_status.modified_ns) // No change is known of, so only a save will ask.
        document_dismiss(&workspace->document, platform_status(workspace->document.path.text));
    for (ReferenceView view = 0; view < REFERENCE_VIEW_COUNT; view++)
        reference_files_give(&workspace->references, workspace->editor.session.scene, view, found->pictures[view].text);
    recovery_adopt_found(&workspace->recovery, found);
}

static void take_reloaded(Workspace *workspace, PreparedScene *prepared)
{
    Editor *editor = &workspace->editor;
    Viewport view = editor->view;
    ToolSettings tools = editor->tools;
    double shape_opacity = editor->reference.shape_opacity;
    Stance stance = editor->posing.stance;
    bool playing = editor->posing.playing;
    prepared->session.mirror = editor->session.mirror;
    take_scene(workspace, prepared, workspace->load.request.path.text, NULL);
    workspace->document.overrides = workspace->load.request.overrides;
    workspace->reloaded = true;
    editor->view = view;
    editor->tools = tools;
    editor->reference.shape_opacity = shape_opacity;
    posing_show(editor, stance);
    if (playing && editor_is_posed(editor))
        posing_play(editor);
    editor_say(editor, "Reloaded %s, which changed on disk", workspace->document.name.text);
}

static RecoverySlot *slot_being_recovered(const Workspace *workspace)
{
    bool recovers = workspace->loading == PENDING_RECOVER;
    return recovers ? recovery_found_at(&workspace->recovery, workspace->load.request.path.text) : NULL;
}

static void report_failed_load(Workspace *workspace)
{
    const Job *job = &workspace->load.job;
    bool reloading = workspace->loading == PENDING_RELOAD;
    const RecoverySlot *found = slot_being_recovered(workspace);
    bool partial = found && recovery_slot_is_cut_short(found);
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

static void take_dropped_pictures(Workspace *workspace)
{
    Text *pictures = &workspace->pictures;
    const char *dropped = workspace->several_text.bytes;
    if (dropped && strcmp(dropped, workspace->load.request.path.text) == 0 && workspace->loading != PENDING_RELOAD)
        for (size_t at = 0; at < pictures->size; at += strlen(pictures->bytes + at) + 1)
            reference_files_accompany(&workspace->references, &workspace->editor, pictures->bytes + at);
    text_release(pictures);
}

static void take_loaded(Workspace *workspace)
{
    LoadTask *load = &workspace->load;
    Editor *editor = &workspace->editor;
    Error error;
    RecoverySlot *found = slot_being_recovered(workspace);
    if (found)
        take_recovered(workspace, &load->prepared, found);
    else if (workspace->loading == PENDING_RELOAD)
        take_reloaded(workspace, &load->prepared);
    else
        take_scene(workspace, &load->prepared, load->request.path.text, NULL);
    if (workspace->loading == PENDING_OPEN_SEVERAL &&
        !workspace_set_sources(workspace, workspace->several, workspace->several_count, &error))
        editor_complain(editor, "%s", error.text);
    else if (load->job.warnings.count > 0)
        editor_complain(editor, "%s", warning_list_summary(&load->job.warnings).text);
    report_warnings(editor, "Opening", workspace->document.name.text, &load->job.warnings);
    take_dropped_pictures(workspace);
}

void opening_update(Workspace *workspace)
{
    LoadTask *load = &workspace->load;
    if (workspace->save.job.running || !job_collect(&load->job, false))
        return;
    if (load->job.outcome != JOB_SUCCEEDED || load->job.cancelled) {
        report_failed_load(workspace);
    } else if (load->request.only_read) {
        posing_show(&workspace->editor, (Stance){0});
        add_file_to_scene(&workspace->editor, &workspace->document, &workspace->sources, load);
    } else if (!workspace_is_unsaved(workspace) ||
               job_check_version(&load->job, session_version(editor_model(&workspace->editor)))) {
        take_loaded(workspace);
    } else if (workspace->loading != PENDING_RELOAD) { // The user edited during the load, so ask again.
        workspace->pending = workspace->loading;
        workspace->pending_path = load->request.path;
        workspace->reason.text[0] = '\0';
        workspace->prompt = PROMPT_UNSAVED;
    }
    load_task_stop(load);
}

static void start_load(Workspace *workspace, PendingAction purpose, LoadRequest request)
{
    workspace->loading = purpose;
    load_task_start(&workspace->load, request, session_version(editor_model(&workspace->editor)));
    opening_update(workspace);
}

void workspace_reload(Workspace *workspace)
{
    const Document *document = &workspace->document;
    start_load(workspace, PENDING_RELOAD, (LoadRequest){.path = document->path, .overrides = document->overrides});
}

void workspace_place_picture(Workspace *workspace, const char *path, bool one_of_several)
{
    editor_interrupt(&workspace->editor);
    workspace->prompt = PROMPT_NONE;
    reference_files_place(&workspace->references, &workspace->editor, path, one_of_several);
}

void workspace_add(Workspace *workspace, const char *path)
{
    if (reference_is_picture(path)) {
        workspace_place_picture(workspace, path, false);
        return;
    }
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

void pending_cancel(Workspace *workspace)
{
    workspace->pending = PENDING_NONE;
    workspace->prompt = PROMPT_NONE;
}

void pending_run(Workspace *workspace)
{
    PendingAction pending = workspace->pending;
    const char *path = workspace->pending_path.text;
    const RecoverySlot *found = recovery_found_at(&workspace->recovery, path);
    pending_cancel(workspace);
    Error error;
    bool ok = true;
    if (pending == PENDING_QUIT)
        workspace->quit = true;
    else if (pending == PENDING_NEW)
        ok = open_loaded(workspace, new_scene(&error), NULL, "untitled.seg", &error);
    else if (pending == PENDING_EXAMPLE)
        ok = open_loaded(workspace, example_load(path, &error), NULL, path, &error);
    else if (pending == PENDING_OPEN)
        start_load(workspace, pending, (LoadRequest){.path = workspace->pending_path});
    else if (pending == PENDING_OPEN_SEVERAL)
        start_load(workspace, pending,
                   (LoadRequest){.path = workspace->pending_path,
                                 .several = workspace->several,
                                 .several_count = workspace->several_count});
    else if (pending == PENDING_RELOAD)
        workspace_reload(workspace);
    else if (pending == PENDING_RECOVER && found)
        start_load(workspace, pending, (LoadRequest){.path = found->scene_path});
    else if (pending == PENDING_RECOVER)
        ok = error_set(&error, "there is nothing to recover");
    if (!ok)
        editor_complain(&workspace->editor, "Not opened: %s", error.text);
}

void pending_ask_or_run(Workspace *workspace)
{
    workspace->reason.text[0] = '\0';
    if (workspace->pending != PENDING_NONE && workspace_is_unsaved(workspace))
        workspace->prompt = PROMPT_UNSAVED;
    else
        pending_run(workspace);
}

void workspace_request(Workspace *workspace, PendingAction pending, const char *path)
{
    editor_interrupt(&workspace->editor);
    load_task_stop(&workspace->load);
    workspace->pending = pending;
    workspace->pending_path = path_of(path ? path : "");
    workspace->prompt = PROMPT_NONE;
    if (!workspace->save.job.running) // Otherwise the end of the save does this.
        pending_ask_or_run(workspace);
}

// Returns how many of the files are scenes. Pictures that come with a scene wait for it to open.
static size_t take_pictures(Workspace *workspace, const char *paths, size_t count)
{
    size_t scenes = 0;
    const char *path = paths;
    for (size_t i = 0; i < count; i++, path += strlen(path) + 1)
        scenes += !reference_is_picture(path);
    path = paths;
    text_release(&workspace->pictures);
    for (size_t i = 0; i < count; i++, path += strlen(path) + 1) {
        if (scenes == 0)
            workspace_place_picture(workspace, path, count > 1);
        else if (reference_is_picture(path))
            text_append_bytes(&workspace->pictures, path, strlen(path) + 1);
    }
    return scenes;
}

// As a web browser gives for a picture that is dragged out of a page.
static bool is_link(const char *path)
{
    static const char *const schemes[] = {"http://", "https://", "data:", "blob:"};
    for (size_t i = 0; i < COUNT_OF(schemes); i++)
        if (span_starts_with(span_of(path), schemes[i]))
            return true;
    return false;
}

void workspace_request_files(Workspace *workspace, const char *paths, size_t count)
{
    if (is_link(paths)) {
        editor_complain(&workspace->editor, "That is a link, and no file: save it first, and drop the file");
        return;
    }
    size_t given = count;
    count = take_pictures(workspace, paths, given);
    if (count == 0)
        return;
    load_task_stop(&workspace->load); // It may be reading the last list.
    Text *text = &workspace->several_text;
    text_release(text);
    for (size_t i = 0; i < given; i++, paths += strlen(paths) + 1)
        if (!reference_is_picture(paths))
            text_append_bytes(text, paths, strlen(paths) + 1);
    free((void *)workspace->several);
    workspace->several = (const char **)allocate_zeroed(count, sizeof *workspace->several);
    if (text->failed || !workspace->several) {
        pending_cancel(workspace);
        editor_complain(&workspace->editor, "Not opened: out of memory");
        return;
    }
    for (size_t i = 0; i < count; i++)
        workspace->several[i] = i == 0 ? text->bytes : strchr(workspace->several[i - 1], '\0') + 1;
    workspace->several_count = count;
    workspace_request(workspace, count > 1 ? PENDING_OPEN_SEVERAL : PENDING_OPEN, text->bytes);
}
