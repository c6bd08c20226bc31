#define _XOPEN_SOURCE 700

#include "hands.h"

#include "allocate.h"
#include "program.h"
#include "shader_watch.h"
#include "workspace.h"

#include <signal.h>
#include <sys/resource.h>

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
        if (!workspace->recovery.job.running && !workspace->mesh.job.running)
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
    assert_null(workspace->recovery.found.lock);
    edit(workspace, 40);
    assert_in_range(settle(workspace, 10), 10, 12);
    const char *edited = scene_of(workspace);
    close_window(workspace);

    workspace = open_file(scratch_write("next.seg", bone));
    assert_string_equal(workspace->recovery.found.origin.text, path);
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
    assert_null(second->recovery.found.lock);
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

static void exports_write_their_files_and_a_cancelled_mesh_writes_none(void **state)
{
    Workspace *workspace = open_file(scratch_write("out.seg", bone));
    workspace->mesh.options.cell = 0.2;
    workspace_ask_path(workspace, PURPOSE_MESH, ".stl");
    workspace_answer(workspace, ANSWER_YES);
    settle(workspace, 1);
    assert_int_equal(platform_status(scratch_path("out.stl")).size, 84 + 50 * workspace->mesh.report.triangles);
    assert_contains(workspace->editor.notice.line.text, "1 shell");

    workspace->mesh.options.cell = 0.002; // Many seconds of work.
    workspace_ask_path(workspace, PURPOSE_MESH, ".ply");
    workspace_answer(workspace, ANSWER_YES);
    workspace->mesh.job.cancelled = true;
    settle(workspace, 1);
    assert_contains(workspace->editor.notice.line.text, "Cancelled");
    assert_false(exists(scratch_path("out.ply")));

    workspace_ask_path(workspace, PURPOSE_SHADER, ".glsl");
    workspace_answer(workspace, ANSWER_YES);
    assert_contains(scratch_read(scratch_path("out.glsl"), NULL), "mainImage");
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
        TEST(a_tracing_is_saved_in_place_only_while_it_is_a_tree),
        TEST(unsaved_changes_are_asked_about_before_they_are_put_away),
        TEST(a_failed_open_leaves_the_scene_its_history_and_its_copy),
        TEST(a_save_that_fails_leaves_the_file_and_stops_the_quit),
        TEST(save_as_adds_the_extension_and_asks_before_replacing),
        TEST(work_that_a_crash_left_is_offered_and_recovered),
        TEST(a_long_drag_does_not_put_the_copy_off_for_long),
        TEST(two_windows_keep_their_own_copies),
        TEST(a_state_folder_that_cannot_be_made_is_reported),
        TEST(exports_write_their_files_and_a_cancelled_mesh_writes_none),
        TEST(every_example_opens),
        TEST(the_watch_sees_a_saved_shader_and_nothing_else),
        TEST(paths_are_tidied_and_never_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
