#include "viewer/reference/reference_files.h"

#include "scene/references.h"
#include "viewer/animation/posing.h"

#include <stdlib.h>

static const double NEW_OPACITY = 0.6, CHECK_SECONDS = 1;

static void stop_reading(ReferenceFile *file)
{
    job_release(&file->job);
    free(file->read.image.rgba);
    file->read = (LoadedImage){0};
    file->is_placing = false;
}

static void forget(ReferenceFile *file)
{
    free(file->loaded.image.rgba);
    file->loaded = (LoadedImage){0};
    file->path.text[0] = file->problem.text[0] = '\0';
}

void reference_files_release(ReferenceFiles *references)
{
    for (ReferenceFile *file = references->files; file < references->files + REFERENCE_VIEW_COUNT; file++) {
        stop_reading(file);
        forget(file);
    }
    text_release(&references->given);
}

bool reference_is_picture(const char *path)
{
    return file_types_find(image_read_file_type, path, NULL) ||
           path_has_extension(path, ".jfif.gif.bmp.tif.tiff.webp.heic.avif");
}

static bool read_picture(Job *job)
{
    ReferenceFile *file = job->request.context;
    return image_load(file->reading.text, &file->read, &job->error);
}

static void start_reading(ReferenceFile *file, Path path, bool is_placing)
{
    stop_reading(file);
    file->reading = path;
    file->reading_status = platform_status(path.text);
    file->is_placing = is_placing;
    job_start(&file->job, (JobRequest){.work = read_picture, .context = file});
}

static void give_to_page(ReferenceFiles *references, const char *name, const char *path)
{
    Text *given = &references->given;
    size_t size = given->size;
    if (platform_is_browser()) {
        text_append_bytes(given, name, strlen(name) + 1);
        text_append_bytes(given, path, strlen(path) + 1);
    }
    given->size = given->failed ? size : given->size;
}

// A page cannot follow a path, so there it means the latest picture of that name.
static const char *file_for(const ReferenceFiles *references, const char *path)
{
    const char *found = platform_is_browser() ? "" : path;
    for (size_t at = 0; at < references->given.size;) {
        const char *name = references->given.bytes + at, *file = name + strlen(name) + 1;
        found = strcmp(name, path_name(path)) == 0 ? file : found;
        at += strlen(name) + strlen(file) + 2;
    }
    return found;
}

const char *reference_files_given(const ReferenceFiles *references, const Scene *scene, ReferenceView view)
{
    return platform_is_browser() ? file_for(references, scene_text(scene, scene->settings.references[view].path)) : "";
}

void reference_files_give(ReferenceFiles *references, const Scene *scene, ReferenceView view, const char *path)
{
    uint32_t named = scene->settings.references[view].path;
    if (named && path[0] && platform_status(path).kind == PATH_FILE)
        give_to_page(references, path_name(scene_text(scene, named)), path);
    references->checked_s = -INFINITY;
}

// A phone calls every photograph image.jpg, so one that differs from another view's of that name gets a number.
static Path name_in_page(const ReferenceFiles *references, ReferenceView view)
{
    const ReferenceFile *file = &references->files[view];
    const char *own = path_name(file->reading.text);
    Path name = path_of(own);
    for (int number = 2;; number++) {
        bool is_taken = false;
        for (const ReferenceFile *other = references->files; other < references->files + REFERENCE_VIEW_COUNT; other++)
            is_taken |= other != file && other->loaded.image.rgba && other->status.size != file->reading_status.size &&
                        strcmp(path_name(other->path.text), name.text) == 0;
        if (!is_taken)
            return name;
        name =
            path_append(path_with_extension(own, "").text, message_format("-%d%s", number, path_extension(own)).text);
    }
}

static bool name_mentions(const char *path, ReferenceView view)
{
    size_t size = strlen(reference_view_name(view));
    for (const char *name = path_name(path); strlen(name) >= size; name++)
        if (span_is_in_any_case((Span){name, size}, reference_view_name(view)))
            return true;
    return false;
}

// REFERENCE_VIEW_COUNT if all are taken.
static ReferenceView choose_view(const ReferenceFiles *references, const Editor *editor, const char *path,
                                 bool one_of_several)
{
    const ReferenceFile *files = references->files;
    for (ReferenceView view = 0; view < REFERENCE_VIEW_COUNT; view++)
        if (files[view].problem.text[0] && !files[view].is_placing &&
            strcmp(path_name(files[view].path.text), path_name(path)) == 0)
            return view;
    ReferenceView facing = reference_facing_view(&editor->view);
    if (!one_of_several)
        return facing;
    for (ReferenceView view = 0; view < REFERENCE_VIEW_COUNT; view++)
        if (name_mentions(path, view) && !files[view].is_placing)
            return view;
    for (unsigned i = 0; i < REFERENCE_VIEW_COUNT; i++)
        if (!files[(facing + i) % REFERENCE_VIEW_COUNT].is_placing)
            return (facing + i) % REFERENCE_VIEW_COUNT;
    return REFERENCE_VIEW_COUNT;
}

static void place_in(ReferenceFiles *references, Editor *editor, const char *path, ReferenceView view)
{
    if (view == REFERENCE_VIEW_COUNT)
        editor_complain(editor, "%s is left out: there are three views, with one picture each", path_name(path));
    else
        start_reading(&references->files[view], path_absolute(path), true);
}

void reference_files_place(ReferenceFiles *references, Editor *editor, const char *path, bool one_of_several)
{
    place_in(references, editor, path, choose_view(references, editor, path, one_of_several));
}

void reference_files_accompany(ReferenceFiles *references, Editor *editor, const char *path)
{
    const Scene *scene = editor->session.scene;
    ReferenceView free_view = REFERENCE_VIEW_COUNT;
    bool is_named = false;
    for (ReferenceView view = 0; view < REFERENCE_VIEW_COUNT; view++) {
        uint32_t own = scene->settings.references[view].path;
        is_named |= own && strcmp(path_name(scene_text(scene, own)), path_name(path)) == 0;
        if (!own && !references->files[view].is_placing &&
            (free_view == REFERENCE_VIEW_COUNT || name_mentions(path, view)))
            free_view = view;
    }
    if (is_named)
        give_to_page(references, path_name(path), path);
    else
        place_in(references, editor, path, free_view);
    references->checked_s = -INFINITY;
}

void reference_files_cancel(ReferenceFiles *references)
{
    for (ReferenceFile *file = references->files; file < references->files + REFERENCE_VIEW_COUNT; file++) {
        stop_reading(file);
        if (file->problem.text[0]) // The next scene gets its own note.
            forget(file);
    }
}

// A picture that replaces another keeps its place and its size.
static void put_in_scene(ReferenceFiles *references, ReferenceView view, Editor *editor)
{
    ReferenceFile *file = &references->files[view];
    if (editor_is_posed(editor)) // A posed copy cannot hand a new path to the model.
        posing_show(editor, (Stance){0});
    Scene *scene = editor->session.scene;
    ReferencePicture picture = scene->settings.references[view];
    const char *old = scene_text(scene, picture.path);
    file->path = file->reading;
    if (platform_is_browser()) {
        Path name = name_in_page(references, view);
        give_to_page(references, name.text, file->reading.text);
        file->path = strcmp(path_name(old), name.text) == 0 ? path_of(old) : name;
    }
    reference_look_at(&editor->view, view);
    if (!picture.path) {
        picture = reference_fit_to_view(&editor->view, file->read.aspect);
        picture.opacity = NEW_OPACITY;
    }
    if (strcmp(old, file->path.text) != 0 &&
        !scene_store_text(scene, file->path.text, strlen(file->path.text), &picture.path))
        history_out_of_memory(&editor->session.history);
    if (history_keep_settings(&editor->session.history))
        scene->settings.references[view] = picture;
    reference_tool_unlock(&editor->reference, scene, true);
    editor_say(editor, "%s is behind the %s view. Drag it, or a corner, and then trace it.", path_name(file->path.text),
               reference_view_name(view));
    editor_commit(editor, "Place picture");
}

static void note_problem(ReferenceFile *file, Editor *editor, const char *problem)
{
    bool is_new = strcmp(file->problem.text, problem) != 0;
    error_write(&file->problem, "%s", problem);
    if (is_new && !editor->notice.is_problem) // The panel says so too.
        editor_say(editor, "The reference picture %s is not shown: %s", path_name(file->path.text), problem);
}

static void take_result(ReferenceFiles *references, ReferenceView view, Editor *editor)
{
    ReferenceFile *file = &references->files[view];
    bool is_read = file->job.outcome == JOB_SUCCEEDED;
    references->changes++;
    if (file->is_placing && !is_read) {
        editor_complain(editor, "Not placed: %s: %s", path_name(file->reading.text), file->job.error.text);
        stop_reading(file);
        return;
    }
    if (file->is_placing)
        put_in_scene(references, view, editor);
    free(file->loaded.image.rgba);
    file->loaded = file->read;
    file->read = (LoadedImage){0};
    file->status = file->reading_status;
    file->serial = ++references->last_serial;
    if (is_read)
        file->problem.text[0] = '\0';
    else
        note_problem(file, editor, file->reading.text[0] ? file->job.error.text : "drop its file here to show it");
    stop_reading(file);
}

static bool is_on_a_server(const char *path)
{
    return strspn(path, "/\\") >= 2;
}

static void follow_scene(ReferenceFiles *references, ReferenceView view, Editor *editor, const char *scene_path,
                         bool checks_file)
{
    ReferenceFile *file = &references->files[view];
    const Scene *scene = editor->session.scene;
    Path path = path_of(scene_text(scene, scene->settings.references[view].path));
    bool is_other = strcmp(path.text, file->path.text) != 0;
    if (is_other) {
        stop_reading(file);
        forget(file);
        file->path = path;
        references->changes++;
    }
    if (!path.text[0] || file->job.running || !(is_other || checks_file))
        return;
    // Merely opening a file from elsewhere must not make Windows log in to a server that it names.
    if (is_on_a_server(path.text) && !is_on_a_server(scene_path) && !file->loaded.image.rgba) {
        note_problem(file, editor, "it is on a server; choose it again to show it");
        return;
    }
    Path found = path_of(file_for(references, path.text));
    if (is_other || !path_status_equal(platform_status(found.text), file->status))
        start_reading(file, found, false);
}

void reference_files_update(ReferenceFiles *references, Editor *editor, const char *scene_path, double now_s)
{
    bool checks_files = now_s - references->checked_s >= CHECK_SECONDS;
    references->checked_s = checks_files ? now_s : references->checked_s;
    for (ReferenceView view = 0; view < REFERENCE_VIEW_COUNT; view++) {
        ReferenceFile *file = &references->files[view];
        if (job_collect(&file->job, false))
            take_result(references, view, editor);
        if (!file->is_placing)
            follow_scene(references, view, editor, scene_path, checks_files);
        editor->reference.aspects[view] = file->loaded.aspect;
    }
}

bool reference_files_are_busy(const ReferenceFiles *references)
{
    for (int view = 0; view < REFERENCE_VIEW_COUNT; view++)
        if (references->files[view].job.running)
            return true;
    return false;
}
