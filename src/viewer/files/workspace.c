#include "workspace.h"

static const uint64_t NEVER_SAVED = UINT64_MAX;
static const double MESH_POLL_SECONDS = 0.1;
static const double NEW_SCENE_BLEND = 0.15; // about the first node's radius, so that joints are smooth from the start

static const char *const extensions_for[] = {[PURPOSE_OPEN] = ".seg.swc.obj.csv.tsv",
                                             [PURPOSE_SAVE] = ".seg.swc.obj.csv.tsv",
                                             [PURPOSE_SCREENSHOT] = ".png",
                                             [PURPOSE_MESH] = ".stl.ply.obj",
                                             [PURPOSE_SHADER] = ".glsl"};

// The first warning of a load or a save, and how many there were.
typedef struct {
    Message first;
    int count;
} Complaints;

static void collect_warning(void *context, const char *line)
{
    Complaints *complaints = context;
    if (complaints->count++ == 0)
        complaints->first = message_format("%s", line);
}

static void report_warnings(Workspace *workspace, const Complaints *complaints)
{
    if (complaints->count == 1)
        editor_complain(&workspace->editor, "%s", complaints->first.text);
    else if (complaints->count > 1)
        editor_complain(&workspace->editor, "%s (and %d more)", complaints->first.text, complaints->count - 1);
}

bool workspace_is_unsaved(const Workspace *workspace)
{
    return history_state(&workspace->editor.session.history) != workspace->document.saved_state;
}

static void name_document(Document *document, const char *path, const char *name)
{
    document->path = path ? path_absolute(path) : path_of("");
    document->name = path_of(path ? path_name(path) : name);
    text_make_printable(document->name.text);
}

static bool take_scene(Workspace *workspace, LoadedScene loaded, const char *path, const char *name, Error *error)
{
    if (!loaded.scene)
        return false;
    if (!editor_open(&workspace->editor, loaded.scene, error))
        return error_set(error, "%s: %s", path ? path : name, error->text);
    workspace->document = (Document){.format = loaded.format, .left_behind = loaded.left_behind};
    name_document(&workspace->document, path, name);
    workspace->scenes_opened++;
    recovery_follow(&workspace->recovery, loaded.scene);
    return true;
}

bool workspace_start(Workspace *workspace, LoadedScene loaded, const char *path, const char *name, Error *error)
{
    recovery_search(&workspace->recovery);
    return take_scene(workspace, loaded, path, name, error);
}

void workspace_release(Workspace *workspace)
{
    mesh_task_stop(&workspace->mesh);
    if (workspace->quit)
        recovery_discard_own(&workspace->recovery);
    recovery_release(&workspace->recovery);
    browser_release(&workspace->browser);
    editor_release(&workspace->editor);
}

static bool recover(Workspace *workspace, Warnings warnings, Error *error)
{
    const RecoverySlot *found = &workspace->recovery.found;
    if (!found->lock)
        return error_set(error, "there is nothing to recover");
    LoadedScene loaded = scene_load(found->scene_path.text, warnings, error);
    const char *origin = found->origin.text[0] ? found->origin.text : NULL;
    if (origin && scene_format_of_path(origin) != FORMAT_SEG) {
        loaded.format = scene_format_of_path(origin);
        loaded.left_behind = "whatever else it has"; // That is known only by reading it.
    }
    if (!take_scene(workspace, loaded, origin, "recovered.seg", error))
        return false;
    workspace->document.saved_state = NEVER_SAVED;
    recovery_adopt_found(&workspace->recovery);
    editor_say(&workspace->editor, "Recovered. Save it to keep it.");
    return true;
}

static bool load_for(Workspace *workspace, PendingAction pending, Warnings warnings, Error *error)
{
    const char *subject = workspace->pending_subject.text;
    if (pending == PENDING_RECOVER)
        return recover(workspace, warnings, error);
    if (pending == PENDING_OPEN)
        return take_scene(workspace, scene_load(subject, warnings, error), subject, NULL, error);
    if (pending == PENDING_NEW) {
        LoadedScene empty = {.scene = scene_create(), .format = FORMAT_SEG};
        if (!empty.scene)
            return error_out_of_memory(error);
        empty.scene->blend = NEW_SCENE_BLEND;
        return take_scene(workspace, empty, NULL, "untitled.seg", error);
    }
    return take_scene(workspace, example_load(subject, error), NULL, subject, error);
}

// Ends the questions, and does whatever was waiting for them.
static void run_pending_action(Workspace *workspace)
{
    PendingAction pending = workspace->pending;
    workspace->pending = PENDING_NONE;
    workspace->prompt = PROMPT_NONE;
    workspace->quit = pending == PENDING_QUIT;
    if (pending == PENDING_NONE || pending == PENDING_QUIT)
        return;
    Complaints complaints = {0};
    Error error;
    if (load_for(workspace, pending, (Warnings){collect_warning, &complaints}, &error))
        report_warnings(workspace, &complaints);
    else
        editor_complain(&workspace->editor, "Not opened: %s", error.text);
}

static void stop_asking(Workspace *workspace)
{
    workspace->pending = PENDING_NONE;
    workspace->prompt = PROMPT_NONE;
}

void workspace_request(Workspace *workspace, PendingAction pending, const char *subject)
{
    editor_interrupt(&workspace->editor);
    workspace->pending = pending;
    workspace->pending_subject = path_of(subject ? subject : "");
    workspace->reason.text[0] = '\0';
    if (workspace_is_unsaved(workspace))
        workspace->prompt = PROMPT_UNSAVED;
    else
        run_pending_action(workspace);
}

// The camera is part of a .seg file, though moving it is no edit.
static const Scene *scene_with_camera(Workspace *workspace, SceneFormat format)
{
    Scene *scene = workspace->editor.session.scene;
    scene->viewpoint = workspace->editor.view.viewpoint;
    scene->has_viewpoint = format == FORMAT_SEG;
    return scene;
}

// A format that cannot hold the whole scene gets a copy: the scene stays unsaved, and nothing that waits goes ahead.
static void save_to(Workspace *workspace, const char *path)
{
    Editor *editor = &workspace->editor;
    SceneFormat format = scene_format_of_path(path);
    const Scene *scene = scene_with_camera(workspace, format);
    Complaints complaints = {0};
    Error error;
    if (!scene_save(scene, path, (Warnings){collect_warning, &complaints}, &error)) {
        editor_complain(editor, "Not saved: %s", error.text);
        stop_asking(workspace);
    } else if (!scene_format_holds(scene, format, &error)) {
        editor_complain(editor, "Wrote %s, but %s. Save as .seg to keep everything.", path_name(path), error.text);
        stop_asking(workspace);
    } else {
        Document saved = {.format = format, .saved_state = history_state(&editor->session.history)};
        name_document(&saved, path, NULL);
        workspace->document = saved;
        recovery_discard_own(&workspace->recovery);
        editor_say(editor, "Saved %s", complaints.count > 0 ? complaints.first.text : saved.name.text);
        run_pending_action(workspace);
    }
}

static Path free_name_beside(const char *path)
{
    Path beside = path_with_extension(path, ".seg");
    for (int number = 2; platform_status(beside.text).kind != PATH_MISSING; number++) {
        char ending[32];
        (void)snprintf(ending, sizeof ending, "-%d.seg", number);
        beside = path_with_extension(path, ending);
    }
    return beside;
}

static bool can_save_in_place(Workspace *workspace, Error *why)
{
    const Document *document = &workspace->document;
    if (document->left_behind)
        return error_set(why, "Saving over %s would lose %s.", document->name.text, document->left_behind);
    if (document->format != scene_format_of_path(document->path.text))
        return error_set(why, "The name %s does not say which format to write.", document->name.text);
    return scene_format_holds(workspace->editor.session.scene, document->format, why) ||
           error_set(why, "%s.", why->text);
}

void workspace_save(Workspace *workspace)
{
    const Document *document = &workspace->document;
    if (!document->path.text[0]) {
        workspace_ask_path(workspace, PURPOSE_SAVE, ".seg");
    } else if (can_save_in_place(workspace, &workspace->reason)) {
        save_to(workspace, document->path.text);
    } else {
        workspace->proposed = free_name_beside(document->path.text);
        workspace->prompt = PROMPT_SAVE_BESIDE;
    }
}

void workspace_ask_path(Workspace *workspace, Purpose purpose, const char *extension)
{
    const Document *document = &workspace->document;
    Browser *browser = &workspace->browser;
    browser->extensions = extensions_for[purpose];
    browser->typed = purpose == PURPOSE_OPEN ? path_of("") : path_with_extension(document->name.text, extension);
    workspace->extension = extension;
    Path last = browser->folder.text[0] ? browser->folder : path_of(".");
    browser_show(browser, document->path.text[0] ? path_folder(document->path.text).text : last.text);
    workspace->purpose = purpose;
    workspace->prompt = PROMPT_PATH;
}

static void write_proposed(Workspace *workspace)
{
    const char *path = workspace->proposed.text;
    workspace->prompt = PROMPT_NONE;
    if (workspace->purpose == PURPOSE_SAVE)
        save_to(workspace, path);
    else if (workspace->purpose == PURPOSE_SCREENSHOT)
        workspace->screenshot = workspace->proposed;
    else if (workspace->purpose == PURPOSE_MESH)
        mesh_task_start(&workspace->mesh, &workspace->editor, path);
    else
        export_shader_file(&workspace->editor, workspace->document.name.text, path);
}

static void take_typed_path(Workspace *workspace)
{
    Browser *browser = &workspace->browser;
    Path path;
    if (!browser_submit(browser, &path))
        return;
    if (workspace->purpose == PURPOSE_OPEN) {
        if (platform_status(path.text).kind == PATH_MISSING)
            error_write(&browser->problem, "There is no %s", path.text);
        else
            workspace_request(workspace, PENDING_OPEN, path.text);
        return;
    }
    bool any_will_do = workspace->purpose == PURPOSE_SHADER && path_extension(path.text)[0];
    if (!any_will_do && !path_has_extension(path.text, browser->extensions))
        path = path_append(path.text, workspace->extension);
    workspace->proposed = path;
    workspace->reason.text[0] = '\0';
    const Document *document = &workspace->document;
    if (strcmp(path.text, document->path.text) == 0 && document->left_behind)
        error_write(&workspace->reason, "That would lose %s.", document->left_behind);
    if (platform_status(path.text).kind == PATH_FILE)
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
        stop_asking(workspace);
    else if (prompt == PROMPT_UNSAVED && yes)
        workspace_save(workspace);
    else if (prompt == PROMPT_UNSAVED)
        run_pending_action(workspace);
    else if (prompt == PROMPT_SAVE_BESIDE && yes)
        save_to(workspace, workspace->proposed.text);
    else if (prompt == PROMPT_SAVE_BESIDE)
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
    return (RecoverySubject){scene_with_camera(workspace, FORMAT_SEG), history_state(history),
                             workspace_is_unsaved(workspace), history->open_count > 0, workspace->document.path.text};
}

double workspace_update(Workspace *workspace, double now_s)
{
    mesh_task_update(&workspace->mesh, &workspace->editor);
    Error error = {""};
    double wait_s = recovery_update(&workspace->recovery, subject_of(workspace), now_s, &error);
    if (error.text[0])
        editor_complain(&workspace->editor, "No recovery copy: %s", error.text);
    return workspace->mesh.job.running ? min_of(wait_s, MESH_POLL_SECONDS) : wait_s;
}

bool workspace_rescue(Workspace *workspace, Error *error)
{
    editor_interrupt(&workspace->editor);
    return !workspace_is_unsaved(workspace) || recovery_write_now(&workspace->recovery, subject_of(workspace), error);
}
