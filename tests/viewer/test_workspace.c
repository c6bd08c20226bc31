#define _XOPEN_SOURCE 700

#include "hands.h"

#include "base/allocate.h"
#include "conversion.h"
#include "program.h"
#include "viewer/animation/posing.h"
#include "viewer/files/export/shader_export.h"
#include "viewer/files/shader_watch.h"
#include "viewer/files/workspace.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

static const char bone[] = "segmarch 1\nnode 1 0 0 0 0.5\nnode 2 3 0 0 0.5\nsegment 1 2\n";
static const char triangle[] = "v 0 0 0\nv 4 0 0\nv 0 3 0\nf 1 2 3\n";

static int use_own_state_folder(void **state)
{
    static int tests;
    return setenv("XDG_STATE_HOME", scratch_path(scratch_printf("state-%d", tests++)), 1);
}

static Workspace *open_file(const char *path)
{
    Workspace *workspace = allocate_zeroed(1, sizeof *workspace);
    viewport_resize(&workspace->editor.view, 800, 600, 1);
    assert_true(workspace_start(workspace, scene_load(path, (Warnings){0}, NULL), path, NULL, NULL));
    return workspace;
}

// Unless the user has quit, this leaves what a crash would.
static void close_window(Workspace *workspace)
{
    workspace_release(workspace);
    free(workspace);
}

static const char *scene_of(const Workspace *workspace)
{
    return scene_to_text(workspace->editor.session.scene);
}

static const char *scene_in_file(const char *path)
{
    Scene *scene = scene_from_text(path, scratch_read(path, NULL));
    const char *text = scene_to_text(scene);
    scene_destroy(scene);
    return text;
}

static void edit(Workspace *workspace, double pixels)
{
    Pixel node = pixel_of_node(&workspace->editor, 2);
    hands_drag(&workspace->editor, node, pixel_plus(node, 0, pixels));
    assert_true(workspace_is_unsaved(workspace));
}

static void type_path(Workspace *workspace, const char *typed)
{
    assert_int_equal(workspace->prompt, PROMPT_PATH);
    workspace->browser.typed = path_of(typed);
    workspace_answer(workspace, ANSWER_YES);
}

// Lets the work in the background finish, on a clock that skips the waits. Returns when the last copy was started.
static double settle(Workspace *workspace, double now_s)
{
    for (double wait_s; isfinite(wait_s = workspace_update(workspace, now_s));)
        if (!workspace->recovery.job.running && !workspace_is_busy(workspace))
            now_s += wait_s + 1e-9;
    return now_s;
}

static bool exists(const char *path)
{
    return platform_status(path).kind != PATH_MISSING;
}

static void saving_a_seg_asks_nothing_and_undo_knows_the_saved_state(void **state)
{
    const char *path = scratch_write("plain.seg", bone);
    Workspace *workspace = open_file(path);
    edit(workspace, 40);
    workspace_save(workspace);
    assert_int_equal(workspace->prompt, PROMPT_NONE);
    assert_string_equal(scene_in_file(path), scene_of(workspace));
    assert_contains(scratch_read(path, NULL), "camera");
    assert_false(workspace_is_unsaved(workspace));
    hands_key(&workspace->editor, 'Z', WITH_CTRL);
    assert_true(workspace_is_unsaved(workspace));
    hands_key(&workspace->editor, 'Z', WITH_CTRL | WITH_SHIFT);
    assert_false(workspace_is_unsaved(workspace));
    close_window(workspace);
}

static void an_import_is_never_overwritten_with_less(void **state)
{
    const char *path = scratch_write("model.obj", triangle), *taken = scratch_write("model.seg", bone);
    Workspace *workspace = open_file(path);
    edit(workspace, 40);
    workspace_save(workspace);
    assert_int_equal(workspace->prompt, PROMPT_SAVE_BESIDE);
    assert_contains(workspace->reason.text, "faces");
    workspace_answer(workspace, ANSWER_YES);
    assert_string_equal(scratch_read(path, NULL), triangle);
    assert_string_equal(scratch_read(taken, NULL), bone);
    assert_string_equal(scene_in_file(scratch_path("model-2.seg")), scene_of(workspace));
    assert_string_equal(workspace->document.name.text, "model-2.seg");
    close_window(workspace);
}

static void a_lattice_or_a_drawing_is_saved_in_place_only_if_that_loses_nothing(void **state)
{
    const char *names[] = {"lattice.3mf", "lines.vtk", "blocks.dxf"};
    for (size_t i = 0; i < 3; i++) {
        size_t size, size_after;
        const char *bytes = scratch_read(scratch_printf("%s/tests/io/samples/%s", SOURCE_FOLDER, names[i]), &size);
        const char *path = scratch_write_bytes(names[i], bytes, size),
                   *ours = scratch_path(scratch_printf("our_%s", names[i]));
        Workspace *workspace = open_file(path);
        workspace_save(workspace);
        assert_int_equal(workspace->prompt, PROMPT_SAVE_BESIDE);
        workspace_answer(workspace, ANSWER_CANCEL);

        workspace_ask_path(workspace, PURPOSE_SEGMENTS, strchr(names[i], '.'));
        workspace_answer(workspace, ANSWER_YES); // to the name that is offered, which is the document's
        assert_contains(workspace->browser.problem.text, "is open in this scene");
        workspace->browser.typed = path_of(ours);
        workspace_answer(workspace, ANSWER_YES);
        assert_string_equal(workspace->document.name.text, names[i]);
        assert_memory_equal(scratch_read(path, &size_after), bytes, size);
        close_window(workspace);

        workspace = open_file(ours);
        workspace_save(workspace);
        assert_int_equal(workspace->prompt, PROMPT_NONE);
        workspace->editor.session.scene->settings.blend = 1;
        workspace_save(workspace);
        assert_int_equal(workspace->prompt, PROMPT_SAVE_BESIDE);
        close_window(workspace);
    }
}

static void a_tracing_is_saved_in_place_only_while_it_is_a_tree(void **state)
{
    const char *path = scratch_write("cell.swc", "1 1 0 0 0 .2 -1\n2 3 4 0 0 .1 1\n3 3 4 3 0 .1 2\n");
    Workspace *workspace = open_file(path);
    Editor *editor = &workspace->editor;
    edit(workspace, 20);
    workspace_save(workspace);
    const char *saved = scene_in_file(path);
    assert_string_equal(saved, scene_of(workspace));
    hands_click(editor, pixel_of_node(editor, 3));
    hands_key(editor, 'C', 0);
    hands_click(editor, pixel_of_node(editor, 1));
    workspace_save(workspace);
    assert_int_equal(workspace->prompt, PROMPT_SAVE_BESIDE);
    assert_string_equal(scene_in_file(path), saved);
    close_window(workspace);
}

static void unsaved_changes_are_asked_about_before_they_are_put_away(void **state)
{
    const char *path = scratch_write("asked.seg", bone);
    Workspace *workspace = open_file(path);
    edit(workspace, 40);
    const char *edited = scene_of(workspace);
    for (PendingAction pending = PENDING_NEW; pending <= PENDING_QUIT; pending++) {
        workspace_request(workspace, pending, path);
        assert_int_equal(workspace->prompt, PROMPT_UNSAVED);
        workspace_answer(workspace, ANSWER_CANCEL);
        assert_string_equal(scene_of(workspace), edited);
        assert_false(workspace->quit);
    }
    workspace_request(workspace, PENDING_EXAMPLE, EXAMPLE_DEFAULT);
    workspace_answer(workspace, ANSWER_YES);
    assert_string_equal(scene_in_file(path), edited);
    assert_string_equal(workspace->document.name.text, EXAMPLE_DEFAULT);
    close_window(workspace);
}

static void a_failed_open_leaves_the_scene_its_history_and_its_copy(void **state)
{
    Workspace *workspace = open_file(scratch_write("kept.seg", bone));
    edit(workspace, 40);
    settle(workspace, 1);
    const char *edited = scene_of(workspace);
    workspace_request(workspace, PENDING_OPEN, scratch_write("broken.seg", "segmarch 1\nnode 1 0 0 nan 1\n"));
    workspace_answer(workspace, ANSWER_NO);
    assert_contains(workspace->editor.notice.line.text, "broken.seg:2:");
    assert_string_equal(scene_of(workspace), edited);
    assert_string_equal(scene_in_file(workspace->recovery.own.scene_path.text), edited);
    assert_string_equal(workspace->document.name.text, "kept.seg");
    assert_non_null(edit_session_undo(&workspace->editor.session));
    close_window(workspace);
}

static void a_save_that_fails_leaves_the_file_and_stops_the_quit(void **state)
{
    const char *path = scratch_write("full.seg", bone);
    Workspace *workspace = open_file(path);
    edit(workspace, 40);
    workspace_request(workspace, PENDING_QUIT, NULL);
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){20, usual.rlim_max}), 0); // As good as a full disk.
    workspace_answer(workspace, ANSWER_YES);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_contains(workspace->editor.notice.line.text, "full.seg: cannot write: File too large");
    assert_string_equal(scratch_read(path, NULL), bone);
    assert_true(workspace_is_unsaved(workspace));
    assert_false(workspace->quit);
    close_window(workspace);
}

static void save_as_adds_the_extension_and_asks_before_replacing(void **state)
{
    const char *other = scratch_write("other.seg", "segmarch 1\n");
    assert_true(platform_make_folders(scratch_path("inner"), NULL));
    Workspace *workspace = open_file(scratch_write("first.seg", bone));
    workspace_ask_path(workspace, PURPOSE_SAVE, ".seg");
    assert_string_equal(workspace->browser.entries[0].name, "..");
    assert_string_equal(workspace->browser.entries[1].name, "inner");
    type_path(workspace, "inner");
    type_path(workspace, "../other");
    assert_int_equal(workspace->prompt, PROMPT_REPLACE);
    assert_string_equal(scratch_read(other, NULL), "segmarch 1\n");
    workspace_answer(workspace, ANSWER_YES);
    assert_string_equal(workspace->document.path.text, other);
    assert_string_equal(scene_in_file(other), scene_of(workspace));

    edit(workspace, 40);
    workspace_ask_path(workspace, PURPOSE_SAVE, ".seg");
    type_path(workspace, "lossy.OBJ");
    assert_true(exists(scratch_path("lossy.OBJ")));
    assert_true(workspace_is_unsaved(workspace));
    close_window(workspace);
}

static void work_that_a_crash_left_is_offered_and_recovered(void **state)
{
    const char *path = scratch_write("crash.seg", bone);
    Workspace *workspace = open_file(path);
    assert_int_equal(workspace->recovery.found_count, 0);
    edit(workspace, 40);
    assert_in_range(settle(workspace, 10), 10, 12);
    const char *edited = scene_of(workspace);
    close_window(workspace);

    workspace = open_file(scratch_write("next.seg", bone));
    assert_string_equal(workspace->recovery.found[0].origin.text, path);
    workspace_request(workspace, PENDING_RECOVER, NULL);
    assert_string_equal(scene_of(workspace), edited);
    assert_true(workspace_is_unsaved(workspace));
    settle(workspace, 20);
    Path copy = workspace->recovery.own.scene_path;
    assert_true(exists(copy.text));
    workspace_save(workspace);
    assert_string_equal(scene_in_file(path), edited);
    assert_false(exists(copy.text));
    close_window(workspace);
}

static void a_long_drag_does_not_put_the_copy_off_for_long(void **state)
{
    Workspace *workspace = open_file(scratch_write("drag.seg", bone));
    Editor *editor = &workspace->editor;
    edit(workspace, 40);
    const char *edited = scene_of(workspace);
    hands_key(editor, 'G', 0);
    hands_move(editor, (Pixel){100, 100});
    workspace_update(workspace, 10);
    workspace_update(workspace, 13);
    assert_true(workspace->recovery.job.running);
    hands_key(editor, KEY_ESCAPE, 0);
    settle(workspace, 13);
    assert_string_equal(scene_in_file(workspace->recovery.own.scene_path.text), edited);
    close_window(workspace);
}

static void two_windows_keep_their_own_copies(void **state)
{
    const char *path = scratch_write("both.seg", bone);
    Workspace *first = open_file(path);
    edit(first, 40);
    settle(first, 1);
    Workspace *second = open_file(path);
    assert_int_equal(second->recovery.found_count, 0);
    edit(second, -40);
    settle(second, 1);
    Path copies[] = {first->recovery.own.scene_path, second->recovery.own.scene_path};
    assert_string_equal(scene_in_file(copies[0].text), scene_of(first));
    assert_string_equal(scene_in_file(copies[1].text), scene_of(second));
    workspace_request(first, PENDING_QUIT, NULL);
    workspace_answer(first, ANSWER_NO);
    close_window(first);
    close_window(second);
    assert_false(exists(copies[0].text));
    assert_true(exists(copies[1].text));
}

static void a_state_folder_that_cannot_be_made_is_reported(void **state)
{
    assert_int_equal(setenv("XDG_STATE_HOME", scratch_write("a-file", ""), 1), 0);
    Workspace *workspace = open_file(scratch_write("nowhere.seg", bone));
    edit(workspace, 40);
    workspace_update(workspace, 1);
    workspace_update(workspace, 5);
    assert_contains(workspace->editor.notice.line.text, "No recovery copy");
    close_window(workspace);
}

static const char longer_bone[] =
    "segmarch 1\ncamera 9 9 9 0 0 0 30\nnode 1 0 0 0 0.5\nnode 2 30 0 0 0.5\nsegment 1 2\n";

// Long enough for a change to be seen and to settle.
static void watch(Workspace *workspace)
{
    for (int poll = 0; poll < 2; poll++)
        workspace_watch_file(workspace, workspace->document.next_poll_s);
}

static void an_unedited_scene_follows_its_file_and_keeps_the_view(void **state)
{
    const char *path = scratch_write("driven.seg", bone);
    Workspace *workspace = open_file(path);
    workspace->document.overrides = (SceneOverrides){.has_blend = true, .blend = 0.25};
    viewport_orbit(&workspace->editor.view, (Pixel){0, 0}, (Pixel){50, 20});
    Vec3 eye = workspace->editor.view.viewpoint.eye;
    workspace_save(workspace);
    watch(workspace);
    assert_int_equal(workspace->scenes_opened, 1);

    scratch_write("driven.seg", "segmarch 1\n"); // A script is halfway through.
    workspace_watch_file(workspace, workspace->document.next_poll_s);
    scratch_write("driven.seg", longer_bone);
    watch(workspace);
    assert_int_equal(workspace->scenes_opened, 2);
    assert_near(edit_session_position(&workspace->editor.session, 1).x, 30, 0);
    assert_near(workspace->editor.session.scene->settings.blend, 0.25, 0);
    assert_true(vec3_equal(workspace->editor.view.viewpoint.eye, eye));
    assert_false(workspace_is_unsaved(workspace));
    close_window(workspace);
}

static void a_broken_version_is_reported_once_and_not_saved_over(void **state)
{
    Workspace *workspace = open_file(scratch_write("typo.seg", bone));
    const char *before = scene_of(workspace);
    scratch_write("typo.seg", "segmarch 1\nnode 1\n");
    watch(workspace);
    assert_contains(workspace->editor.notice.line.text, "typo.seg:2:");
    unsigned serial = workspace->editor.notice.serial;
    watch(workspace);
    assert_int_equal(workspace->editor.notice.serial, serial);
    assert_string_equal(scene_of(workspace), before);
    workspace_save(workspace);
    assert_int_equal(workspace->prompt, PROMPT_CHANGED);
    close_window(workspace);
}

static void what_another_window_saved_is_asked_about(void **state)
{
    const char *path = scratch_write("shared.seg", bone);
    Workspace *windows[] = {open_file(path), open_file(path), open_file(path), open_file(path)};
    for (int i = 0; i < 4; i++)
        edit(windows[i], 20 + 20 * i);
    workspace_save(windows[0]);
    for (int i = 1; i < 4; i++) {
        watch(windows[i]);
        assert_true(windows[i]->document.outdated && workspace_is_unsaved(windows[i]));
        workspace_save(windows[i]);
        assert_int_equal(windows[i]->prompt, PROMPT_CHANGED);
    }
    workspace_answer(windows[1], ANSWER_YES);
    assert_string_equal(scene_in_file(scratch_path("shared-2.seg")), scene_of(windows[1]));
    workspace_answer(windows[2], ANSWER_CANCEL);
    workspace_reload(windows[2]);
    assert_string_equal(scene_of(windows[2]), scene_of(windows[0]));
    workspace_answer(windows[3], ANSWER_NO);
    assert_string_equal(scene_in_file(path), scene_of(windows[3]));
    for (int i = 0; i < 4; i++)
        close_window(windows[i]);
}

static void a_parent_after_a_link_is_the_targets_parent(void **state)
{
    assert_true(platform_make_folders(scratch_path("proj"), NULL) &&
                platform_make_folders(scratch_path("far/in"), NULL));
    assert_int_equal(symlink("../far/in", scratch_path("proj/link")), 0);
    const char *unrelated = scratch_write("proj/a.seg", longer_bone), *meant = scratch_write("far/a.seg", bone);
    Workspace *workspace = open_file(scratch_path("proj/link/../a.seg"));
    edit(workspace, 40);
    workspace_save(workspace);
    assert_string_equal(scratch_read(unrelated, NULL), longer_bone);
    assert_string_equal(scene_in_file(meant), scene_of(workspace));
    close_window(workspace);
}

// Edits a file, and leaves the recovery copy. Returns the copy's path.
static Path crash_while_editing(const char *path)
{
    Workspace *workspace = open_file(path);
    edit(workspace, 40);
    assert_true(workspace_rescue(workspace, NULL));
    Path copy = workspace->recovery.own.scene_path;
    close_window(workspace);
    return copy;
}

static Workspace *recover(const char *path)
{
    Workspace *workspace = open_file(path);
    workspace_request(workspace, PENDING_RECOVER, NULL);
    return workspace;
}

static void overwrite(const char *path, const char *bytes, size_t size)
{
    scratch_write_bytes(path + strlen(scratch_folder()) + 1, bytes, size);
}

static void all_copies_are_offered_by_name_and_any_can_be_recovered(void **state)
{
    const char *names[] = {"one.seg", "two.seg", "three.seg"};
    Path copies[3];
    for (int i = 0; i < 3; i++)
        copies[i] = crash_while_editing(scratch_write(names[i], scratch_printf("%snode %d 1 1 0 0.5\n", bone, 7 + i)));
    Workspace *workspace = open_file(scratch_write("next.seg", bone));
    Recovery *recovery = &workspace->recovery;
    assert_int_equal(recovery->found_count, 3);
    for (int i = 0; i < 3; i++)
        assert_string_equal(recovery_found_at(recovery, copies[i].text)->name.text, names[i]);

    recovery_discard_found(recovery, recovery_found_at(recovery, copies[0].text));
    workspace_request(workspace, PENDING_RECOVER, copies[1].text);
    assert_string_equal(workspace->document.name.text, names[1]);
    assert_string_equal(scene_of(workspace), scene_in_file(copies[1].text));
    assert_int_equal(recovery->found_count, 1);
    assert_string_equal(recovery->found[0].name.text, names[2]);
    assert_true(!exists(copies[0].text) && exists(copies[2].text));
    close_window(workspace);
}

static void catching_up_writes_the_last_edit_at_once(void **state)
{
    Workspace *workspace = open_file(scratch_write("hurried.seg", bone));
    for (int i = 0; i < 2; i++) {
        edit(workspace, 40);
        assert_true(recovery_catch_up(&workspace->recovery, saving_recovery_input(workspace), NULL));
        assert_string_equal(scene_in_file(workspace->recovery.own.scene_path.text), scene_of(workspace));
    }
    close_window(workspace);
}

static void recovered_work_has_the_mirror_as_it_was_left(void **state)
{
    const char *path = scratch_write("1.seg", bone);
    for (int mirror = 0; mirror < 2; mirror++) {
        use_own_state_folder(state);
        Workspace *workspace = open_file(path);
        edit(workspace, 40);
        workspace->editor.session.mirror = !mirror;
        double now_s = settle(workspace, 1);
        workspace->editor.session.mirror = mirror;
        settle(workspace, now_s);
        close_window(workspace);
        workspace = recover(path);
        assert_true(workspace_is_unsaved(workspace));
        assert_int_equal(workspace->editor.session.mirror, mirror);
        close_window(workspace);
    }
}

static void a_copy_from_before_the_mirror_was_kept_has_its_name_and_no_mirror(void **state)
{
    static const char origin[] = "\0"
                                 "0 0 0 0 0\n1.seg";
    const char *path = scratch_write("older.seg", bone);
    overwrite(path_with_extension(crash_while_editing(path).text, ".origin").text, origin, sizeof origin - 1);
    Workspace *workspace = recover(path);
    assert_string_equal(workspace->document.name.text, "1.seg");
    assert_false(workspace->editor.session.mirror);
    close_window(workspace);
}

static void recovered_work_does_not_replace_a_later_version(void **state)
{
    const char *path = scratch_write("later.seg", bone);
    crash_while_editing(path);
    Workspace *workspace = recover(scratch_write("later.seg", longer_bone));
    workspace_save(workspace);
    assert_int_equal(workspace->prompt, PROMPT_CHANGED);
    assert_string_equal(scratch_read(path, NULL), longer_bone);
    close_window(workspace);
}

static void a_copy_cut_at_any_byte_says_so(void **state)
{
    const char *path = scratch_write("cut.seg", bone);
    Path copy = crash_while_editing(path);
    size_t size;
    const char *whole = scratch_read(copy.text, &size);
    for (size_t cut = 0; cut < size; cut++) {
        overwrite(copy.text, whole, cut);
        Workspace *workspace = recover(path);
        assert_contains(workspace->editor.notice.line.text, "cut short");
        assert_true(workspace->scenes_opened == 1 || !workspace->document.path.text[0]);
        close_window(workspace);
    }
}

static void a_copy_whose_origin_is_only_a_name_is_recovered_whole(void **state)
{
    const char *path = scratch_write("old.seg", bone);
    Path copy = crash_while_editing(path);
    overwrite(path_with_extension(copy.text, ".origin").text, path, strlen(path));
    Workspace *workspace = recover(path);
    assert_string_equal(scene_of(workspace), scene_in_file(copy.text));
    assert_string_equal(workspace->document.path.text, path);
    assert_false(workspace->editor.notice.is_problem);
    workspace_save(workspace);
    assert_int_equal(workspace->prompt, PROMPT_CHANGED);
    close_window(workspace);
}

// The files are as the releases left them: the first one's origin is only a name.
static void the_copies_of_released_versions_are_recovered_whole(void **state)
{
    const char *names[] = {"saved_by_first_release.seg", "saved_by_second_release.seg"};
    for (size_t release = 0; release < COUNT_OF(names); release++) {
        use_own_state_folder(state);
        const char *path = scratch_write("released.seg", bone),
                   *whole = scratch_read(sample_path(names[release]), NULL);
        Path folder = path_join(getenv("XDG_STATE_HOME"), "segmarch");
        assert_true(platform_make_folders(folder.text, NULL));
        overwrite(path_join(folder.text, "recovery-1.seg").text, whole, strlen(whole));
        PathStatus status = platform_status(path);
        const char *origin = scratch_printf("%s%c%zu %" PRIu64 " %" PRId64 " %" PRIu64 "\n", path, 0, strlen(whole),
                                            status.size, status.modified_ns, status.inode);
        overwrite(path_join(folder.text, "recovery-1.origin").text, origin,
                  strlen(path) + (release == 0 ? 0 : 1 + strlen(origin + strlen(path) + 1)));
        Workspace *workspace = recover(path);
        assert_string_equal(workspace->document.path.text, path);
        assert_string_equal(serialize(workspace->editor.session.scene, path), whole);
        workspace_save(workspace);
        assert_int_equal(workspace->prompt, release == 0 ? PROMPT_CHANGED : PROMPT_NONE);
        close_window(workspace);
    }
}

enum { LARGE_NODES = 52000 };

// Too large to be opened or saved at once. Node 2 stands clear, for `edit`.
static const char *write_large(const char *name)
{
    Text text = {0};
    text_append(&text, "segmarch 1\ncamera 0 0 20 0 0 0 40\nnode 1 0 0 0 0.5\nnode 2 3 0 0 0.5\nsegment 1 2\n");
    for (int id = 3; id <= LARGE_NODES; id++)
        text_printf(&text, "node %d %d %d 0 0.25\n", id, 100 + id % 200, id / 200);
    const char *path = scratch_write(name, text.bytes);
    text_release(&text);
    return path;
}

static void a_large_file_opens_in_the_background_and_spares_edits_made_meanwhile(void **state)
{
    const char *large = write_large("large.seg");
    Workspace *workspace = open_file(scratch_write("small.seg", bone));
    workspace_request(workspace, PENDING_OPEN, large);
    assert_true(workspace_is_busy(workspace));
    job_cancel(&workspace->load.job);
    settle(workspace, 1);
    assert_contains(workspace->editor.notice.line.text, "Cancelled");
    assert_string_equal(workspace->document.name.text, "small.seg");

    workspace_request(workspace, PENDING_OPEN, large);
    edit(workspace, 40);
    settle(workspace, 1);
    assert_int_equal(workspace->prompt, PROMPT_UNSAVED);
    assert_string_equal(workspace->document.name.text, "small.seg");
    workspace_answer(workspace, ANSWER_NO);
    settle(workspace, 10);
    assert_int_equal(workspace->editor.session.scene->node_count, LARGE_NODES);
    close_window(workspace);
}

static void a_large_scene_is_saved_in_the_background_as_it_was(void **state)
{
    const char *path = write_large("slow.seg");
    Workspace *workspace = open_file(path);
    edit(workspace, 40);
    Vec3 saved = edit_session_position(&workspace->editor.session, 1);
    workspace_save(workspace);
    workspace_request(workspace, PENDING_QUIT, NULL);
    assert_true(workspace_is_busy(workspace));
    edit(workspace, 40);
    settle(workspace, 1);
    assert_int_equal(workspace->prompt, PROMPT_UNSAVED);
    Scene *scene = scene_load(path, (Warnings){0}, NULL).scene;
    assert_true(vec3_equal(scene->nodes[1].data.position, saved));
    scene_destroy(scene);

    workspace_answer(workspace, ANSWER_YES);
    workspace_save(workspace); // Its own unfinished save is no change on disk.
    assert_false(workspace->quit);
    settle(workspace, 10);
    assert_true(workspace->quit && !workspace_is_unsaved(workspace));
    close_window(workspace);
}

static void a_save_gives_way_to_a_change_made_while_it_ran(void **state)
{
    const char *path = scratch_write("raced.seg", bone);
    Workspace *workspace = open_file(path);
    scratch_write("raced.seg", longer_bone);
    save_task_start(&workspace->save, workspace->editor.session.scene, (JobVersion){0}, path,
                    workspace->document.known);
    settle(workspace, 1);
    assert_contains(workspace->editor.notice.line.text, "Not saved: another program");
    assert_string_equal(scratch_read(path, NULL), longer_bone);
    close_window(workspace);
}

static bool cancel_past_half(void *reached, double fraction)
{
    *(double *)reached = fraction;
    return fraction < 0.5;
}

static void loads_and_saves_report_progress_and_stop_when_cancelled(void **state)
{
    const char *path = write_large("halfway.seg"), *kept = scratch_write("uncut.seg", bone);
    double reached = 0;
    Progress progress = {cancel_past_half, &reached};
    assert_null(scene_load_with(path, (LoadOptions){0}, (Warnings){0}, progress, NULL).scene);
    assert_near(reached, 0.55, 0.05);
    Scene *scene = scene_load(path, (Warnings){0}, NULL).scene;
    reached = 0;
    assert_false(scene_save_with_progress(scene, kept, (Warnings){0}, progress, NULL));
    assert_near(reached, 0.55, 0.05);
    assert_string_equal(scratch_read(kept, NULL), bone);
    scene_destroy(scene);
}

static void exports_write_their_files_and_a_cancelled_mesh_writes_none(void **state)
{
    Workspace *workspace = open_file(scratch_write("out.seg", bone));
    workspace->editor.tools.mesh.cell = 0.2;
    workspace_ask_path(workspace, PURPOSE_MESH, ".stl");
    workspace_answer(workspace, ANSWER_YES);
    settle(workspace, 1);
    uint64_t triangles = (platform_status(scratch_path("out.stl")).size - 84) / 50;
    assert_contains(workspace->editor.notice.line.text, scratch_printf(": %u triangles", (unsigned)triangles));
    assert_contains(workspace->editor.notice.line.text, "1 shell");

    workspace->editor.tools.mesh.cell = 0.002; // Many seconds of work.
    workspace_ask_path(workspace, PURPOSE_MESH, ".ply");
    workspace_answer(workspace, ANSWER_YES);
    job_cancel(&workspace->mesh.job);
    settle(workspace, 1);
    assert_contains(workspace->editor.notice.line.text, "Cancelled");
    assert_false(exists(scratch_path("out.ply")));

    workspace_ask_path(workspace, PURPOSE_SHADER, ".glsl");
    workspace_answer(workspace, ANSWER_YES);
    assert_contains(scratch_read(scratch_path("out.glsl"), NULL), "mainImage");
    workspace_ask_path(workspace, PURPOSE_SHADER, ".hlsl");
    workspace_answer(workspace, ANSWER_YES);
    assert_contains(scratch_read(scratch_path("out.hlsl"), NULL), "float out_map(float3 p)");
    close_window(workspace);
}

static void a_shader_has_the_pose_or_the_clip_that_shows(void **state)
{
    Workspace *workspace =
        open_file(scratch_write("hop.seg", "segmarch 3\nnode 1 0 0 0 0.5\npose up\nshift 1 0 3 0\n"
                                           "clip rise\nkey 0 rest\nkey 1 up\nclip fall\nkey 0 up\n"));
    const struct {
        Stance stance;
        const char *node, *clip;
    } cases[] = {{{0}, "vec4(0.0, 0.0, 0.0, 0.5)", "\"rise\""},
                 {stance_of_pose(0), "vec4(0.0, 3.0, 0.0, 0.5)", NULL},
                 {stance_of_clip(1, 0), "vec4(0.0, 0.0, 0.0, 0.5)", "\"fall\""}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Text source = {0};
        posing_show(&workspace->editor, cases[i].stance);
        assert_true(export_shader_source(&workspace->editor, "hop", NULL, &source));
        assert_contains(source.bytes, cases[i].node);
        assert_int_equal(strstr(source.bytes, cases[i].clip ? cases[i].clip : "iTime") != NULL, cases[i].clip != NULL);
        text_release(&source);
    }
    close_window(workspace);
}

static void every_example_opens(void **state)
{
    Workspace *workspace = open_file(scratch_write("start.seg", bone));
    for (const EmbeddedFile *example = example_files; example->name; example++) {
        workspace_request(workspace, PENDING_EXAMPLE, example->name);
        assert_string_equal(workspace->document.name.text, example->name);
    }
    assert_true(workspace->scenes_opened > 2);
    close_window(workspace);
}

static void the_watch_sees_a_saved_shader_and_nothing_else(void **state)
{
    ShaderWatch watch = {.folder = scratch_folder()};
    assert_true(shader_watch_changed(&watch, 1));
    scratch_write("a.frag.swp", "x");
    assert_false(shader_watch_changed(&watch, 2));
    scratch_write("a.frag", "x");
    assert_true(shader_watch_changed(&watch, 3));
    scratch_write("a.frag", "xy");
    assert_true(shader_watch_changed(&watch, 4));
    assert_false(shader_watch_changed(&watch, 5));
}

static void paths_are_tidied_and_never_cut_short(void **state)
{
    assert_string_equal(path_absolute("/a/./b//../c/").text, "/a/c");
    assert_string_equal(path_absolute("/../..").text, "/");
    assert_string_equal(path_folder("/a").text, "/");
    assert_string_equal(path_with_extension("/a.b/.c", ".seg").text, "/a.b/.c.seg");
    assert_true(path_has_extension("a.SWC", ".seg.swc"));
    assert_false(path_has_extension("a.sw", ".seg.swc"));
    assert_string_equal(path_join("/a", scratch_printf("%0*d", PATH_CAPACITY - 3, 0)).text, "");
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup(name, use_own_state_folder)
    const struct CMUnitTest tests[] = {
        TEST(saving_a_seg_asks_nothing_and_undo_knows_the_saved_state),
        TEST(an_import_is_never_overwritten_with_less),
        TEST(a_lattice_or_a_drawing_is_saved_in_place_only_if_that_loses_nothing),
        TEST(a_tracing_is_saved_in_place_only_while_it_is_a_tree),
        TEST(unsaved_changes_are_asked_about_before_they_are_put_away),
        TEST(a_failed_open_leaves_the_scene_its_history_and_its_copy),
        TEST(a_save_that_fails_leaves_the_file_and_stops_the_quit),
        TEST(save_as_adds_the_extension_and_asks_before_replacing),
        TEST(work_that_a_crash_left_is_offered_and_recovered),
        TEST(a_long_drag_does_not_put_the_copy_off_for_long),
        TEST(two_windows_keep_their_own_copies),
        TEST(a_state_folder_that_cannot_be_made_is_reported),
        TEST(an_unedited_scene_follows_its_file_and_keeps_the_view),
        TEST(a_broken_version_is_reported_once_and_not_saved_over),
        TEST(what_another_window_saved_is_asked_about),
        TEST(a_parent_after_a_link_is_the_targets_parent),
        TEST(all_copies_are_offered_by_name_and_any_can_be_recovered),
        TEST(catching_up_writes_the_last_edit_at_once),
        TEST(recovered_work_has_the_mirror_as_it_was_left),
        TEST(a_copy_from_before_the_mirror_was_kept_has_its_name_and_no_mirror),
        TEST(recovered_work_does_not_replace_a_later_version),
        TEST(a_copy_cut_at_any_byte_says_so),
        TEST(a_copy_whose_origin_is_only_a_name_is_recovered_whole),
        TEST(the_copies_of_released_versions_are_recovered_whole),
        TEST(a_large_file_opens_in_the_background_and_spares_edits_made_meanwhile),
        TEST(a_large_scene_is_saved_in_the_background_as_it_was),
        TEST(a_save_gives_way_to_a_change_made_while_it_ran),
        TEST(loads_and_saves_report_progress_and_stop_when_cancelled),
        TEST(exports_write_their_files_and_a_cancelled_mesh_writes_none),
        TEST(a_shader_has_the_pose_or_the_clip_that_shows),
        TEST(every_example_opens),
        TEST(the_watch_sees_a_saved_shader_and_nothing_else),
        TEST(paths_are_tidied_and_never_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
