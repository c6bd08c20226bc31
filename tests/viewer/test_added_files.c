// Several files in one window.
#define _XOPEN_SOURCE 700

#include "hands.h"
#include "viewer/commands/clipboard.h"

#include "base/allocate.h"
#include "edit/groups/group_edit.h"
#include "program.h"
#include "scene/group_names.h"
#include "viewer/files/workspace.h"

static const char left[] = "# the left one\n1 1 0 0 0 1 -1\n2 3 4 0 0 0.5 1\n";
static const char right[] = "# the right one\n1 1 0 5 0 1 -1\n2 3 4 5 0 0.5 1\n3 3 8 5 0 0.5 2\n";

static Workspace *workspace;

static int open_left(void **state)
{
    static int tests;
    setenv("XDG_STATE_HOME", scratch_path(scratch_printf("state-%d", tests++)), 1);
    const char *path = scratch_write("left.swc", left);
    scratch_write("right.swc", right);
    workspace = allocate_zeroed(1, sizeof *workspace);
    viewport_resize(&workspace->editor.view, 800, 600, 1);
    return !workspace_start(workspace, scene_load(path, (Warnings){0}, NULL), path, NULL, NULL);
}

static int close_window(void **state)
{
    workspace_release(workspace);
    free(workspace);
    return 0;
}

static Scene *scene(void)
{
    return workspace->editor.session.scene;
}

static void choose_path(Purpose purpose, const char *typed)
{
    workspace_ask_path(workspace, purpose, ".seg");
    if (typed)
        workspace->browser.typed = path_of(typed);
    workspace_answer(workspace, ANSWER_YES);
    assert_true(editor_refresh(&workspace->editor, NULL));
}

static void drop_both(void)
{
    Text paths = {0};
    text_printf(&paths, "%s%c%s", scratch_path("left.swc"), 0, scratch_path("right.swc"));
    workspace_request_files(workspace, paths.bytes, 2);
    text_release(&paths);
}

static void assert_refused_over(Purpose purpose, const char *name)
{
    choose_path(purpose, name);
    assert_int_equal(workspace->prompt, PROMPT_PATH);
    assert_contains(workspace->browser.problem.text, name);
}

static void adding_a_file_is_one_step_and_gives_each_a_group_and_a_colour(void **state)
{
    const char *alone = scene_to_text(scene());
    choose_path(PURPOSE_ADD, "right.swc");
    const char *both = scene_to_text(scene());
    const SceneGroup *first = &scene()->groups[group_find(scene(), "left")];
    const SceneGroup *second = &scene()->groups[group_find(scene(), "right")];
    assert_true(first->has_color && second->has_color && first->color != second->color);
    assert_int_equal(scene()->node_count, 5);
    assert_true(workspace_is_unsaved(workspace));
    hands_key(&workspace->editor, 'Z', WITH_CTRL);
    assert_string_equal(scene_to_text(scene()), alone);
    workspace_save(workspace);
    assert_int_equal(workspace->prompt, PROMPT_NONE);
    hands_key(&workspace->editor, 'Y', WITH_CTRL);
    assert_string_equal(scene_to_text(scene()), both);
}

static void a_file_that_will_not_be_added_leaves_the_scene(void **state)
{
    const char *alone = scene_to_text(scene());
    scratch_write("broken.swc", "1 1 0 0 0 1 -1\n2 3 4 0 nan 0.5 1\n");
    choose_path(PURPOSE_ADD, "broken.swc");
    assert_contains(workspace->editor.notice.line.text, "Not added");
    assert_string_equal(scene_to_text(scene()), alone);
    assert_false(workspace_is_unsaved(workspace));
}

static void an_added_file_is_never_saved_over_the_first_even_when_alone(void **state)
{
    choose_path(PURPOSE_ADD, "right.swc");
    EditSession *session = &workspace->editor.session;
    group_edit_delete(session, group_find(scene(), "left"));
    group_edit_set(session, group_find(scene(), "right"), (SceneGroup){0});
    editor_commit(&workspace->editor, "Edit");
    workspace_save(workspace);
    assert_int_equal(workspace->prompt, PROMPT_SAVE_BESIDE);
    assert_refused_over(PURPOSE_SAVE, "left.swc");
    assert_string_equal(scratch_read(scratch_path("left.swc"), NULL), left);
}

static void dropped_files_make_a_new_scene_that_belongs_to_none_of_them(void **state)
{
    drop_both();
    assert_int_equal(scene()->settings.group_count, 2);
    assert_string_equal(workspace->document.name.text, "left+right.seg");
    workspace_save(workspace);
    assert_int_equal(workspace->prompt, PROMPT_PATH);
    assert_refused_over(PURPOSE_SAVE, "right.swc");
    choose_path(PURPOSE_SAVE, NULL);
    assert_contains(scratch_read(scratch_path("left+right.seg"), NULL), "group right");
}

static void a_group_goes_back_to_its_own_file_with_its_own_ids_and_to_no_other(void **state)
{
    drop_both();
    hands_click(&workspace->editor, pixel_of(&workspace->editor, (Vec3){8, 5, 0}));
    hands_key(&workspace->editor, KEY_DELETE, 0);
    assert_refused_over(PURPOSE_GROUP, "left.swc");
    choose_path(PURPOSE_GROUP, NULL);
    assert_int_equal(workspace->prompt, PROMPT_REPLACE);
    workspace_answer(workspace, ANSWER_YES);
    assert_string_equal(workspace->editor.notice.line.text, "Wrote right.swc");
    assert_string_equal(scratch_read(scratch_path("right.swc"), NULL),
                        "# the right one\n1 1 0 5 0 1 -1\n2 3 4 5 0 0.5 1\n");
    assert_true(workspace_is_unsaved(workspace));
}

static void recovery_keeps_the_groups(void **state)
{
    choose_path(PURPOSE_ADD, "right.swc");
    hands_key(&workspace->editor, 'B', WITH_SHIFT);
    hands_key(&workspace->editor, 'U', WITH_SHIFT);
    const char *before = scene_to_text(scene());
    assert_true(workspace_rescue(workspace, NULL));
    close_window(NULL);
    workspace = allocate_zeroed(1, sizeof *workspace);
    viewport_resize(&workspace->editor.view, 800, 600, 1);
    assert_true(workspace_start(workspace, example_load("crossing.seg", NULL), NULL, "crossing.seg", NULL));
    workspace_request(workspace, PENDING_RECOVER, NULL);
    assert_string_equal(scene_to_text(scene()), before);
    workspace_save(workspace);
    assert_int_equal(workspace->prompt, PROMPT_SAVE_BESIDE);
}

static void a_file_that_is_added_again_is_placed_beside_itself(void **state)
{
    choose_path(PURPOSE_ADD, "left.swc");
    assert_int_equal(scene()->node_count, 4);
    assert_false(vec3_equal(scene()->nodes[0].data.position, scene()->nodes[2].data.position));
    assert_contains(workspace->editor.notice.line.text, "beside");
}

static void every_warning_of_opening_adding_and_saving_is_kept(void **state)
{
    const WarningLog *log = &workspace->editor.warnings;
    scratch_write("odd.obj", "v 0 0 0\nv 1 0 0\nv 5 5 5\nl 1 2\nfrobnicate\n");
    scratch_write("orphan.swc", "1 1 0 9 0 -1 -1\n2 3 4 9 0 0.5 7\n");
    choose_path(PURPOSE_OPEN, "odd.obj");
    choose_path(PURPOSE_ADD, "orphan.swc");
    choose_path(PURPOSE_SAVE, "both.obj");
    const char *expected[][3] = {{"Opening odd.obj", "unknown statement", "1 vertex"},
                                 {"Adding orphan.swc", "negative", "parent is missing"},
                                 {"Saving both.obj", "both.obj", "radi"}};
    assert_int_equal(log->count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_string_equal(log->entries[i].title.text, expected[i][0]);
        assert_contains(warning_list_text(&log->entries[i].warnings), expected[i][1]);
        assert_contains(warning_list_text(&log->entries[i].warnings), expected[i][2]);
    }
    workspace_request(workspace, PENDING_NEW, NULL);
    workspace_answer(workspace, ANSWER_NO);
    assert_int_equal(log->count, 0);
}

static void what_is_added_or_pasted_comes_in_the_scenes_unit_and_origin(void **state)
{
    scene()->settings.unit = UNIT_MICROMETRE;
    scratch_write("far.swc", "# segmarch: unit mm\n# OFFSET 2 0 0\n1 1 0.5 0 0 0.25 -1\n");
    choose_path(PURPOSE_ADD, "far.swc");
    assert_near(scene()->nodes[2].data.position.x, 2500, 0);
    assert_near(scene()->nodes[2].data.style.radius, 250, 0);
    assert_contains(workspace->editor.notice.line.text, "scaled by 1000");
    clipboard_paste(&workspace->editor, "segmarch 3\nunit nm\nnode 1 0 9000 0 500\n");
    assert_near(scene()->nodes[3].data.position.y, 9, 0);
    assert_contains(workspace->editor.notice.line.text, "scaled by 0.001");
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, open_left, close_window)
    const struct CMUnitTest tests[] = {
        TEST(adding_a_file_is_one_step_and_gives_each_a_group_and_a_colour),
        TEST(a_file_that_will_not_be_added_leaves_the_scene),
        TEST(an_added_file_is_never_saved_over_the_first_even_when_alone),
        TEST(dropped_files_make_a_new_scene_that_belongs_to_none_of_them),
        TEST(a_group_goes_back_to_its_own_file_with_its_own_ids_and_to_no_other),
        TEST(what_is_added_or_pasted_comes_in_the_scenes_unit_and_origin),
        TEST(recovery_keeps_the_groups),
        TEST(a_file_that_is_added_again_is_placed_beside_itself),
        TEST(every_warning_of_opening_adding_and_saving_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
