// The file dialogs and the list of warnings, through the real panels.
#define _XOPEN_SOURCE 700

#include "panel_driver.h"

#include "base/allocate.h"
#include "program.h"
#include "viewer/commands/clipboard.h"

static const char *bone_path(void)
{
    return scratch_write("bone.seg", "segmarch 1\nnode 1 0 0 0 0.5\nnode 2 3 0 0 0.5\nsegment 1 2\n");
}

static void finish_mesh(void)
{
    do {
        job_wait(&app->workspace.mesh.job);
        workspace_update(&app->workspace, 0);
        settle();
    } while (workspace_is_busy(&app->workspace));
}

static void ask_path(Purpose purpose, const char *extension)
{
    workspace_ask_path(&app->workspace, purpose, extension);
    settle();
}

static bool shows(const char *part)
{
    for (size_t i = 0; i < screen.count; i++)
        if (strstr(screen.items[i].label, part))
            return true;
    return false;
}

// The name is above all that can change, and the buttons are below it.
static void assert_still(Pixel name, Pixel cancel)
{
    assert_near(pixel_distance(control(CONTROL_FIELD, "name").middle, name), 0, 0);
    assert_near(pixel_distance(control(CONTROL_BUTTON, "Cancel").middle, cancel), 0, 0);
}

static void nothing_in_the_mesh_dialog_moves(void **state)
{
    const char *const edits[][2] = {{"Longest side in mm", "0.5"}, // which warns of thin walls
                                    {"Cell in scene units", "1e-9"},
                                    {"Cell in scene units", "oops"},
                                    {"Cell in scene units", "auto"},
                                    {"name", "bone.3mf"},
                                    {"name", "bone.ply"}};
    const int sizes[][2] = {{1000, 700}, {360, 640}, {800, 460}};
    for (size_t size = 0; size < COUNT_OF(sizes); size++) {
        open_app(bone_path(), sizes[size][0], sizes[size][1]);
        ask_path(PURPOSE_MESH, ".stl");
        Pixel name = control(CONTROL_FIELD, "name").middle, cancel = control(CONTROL_BUTTON, "Cancel").middle;
        for (size_t i = 0; i < COUNT_OF(edits); i++) {
            type_over(edits[i][0], edits[i][1]);
            press_key(KEY_TAB, 0);
            assert_still(name, cancel);
            finish_mesh();
            assert_still(name, cancel);
        }
        click(CONTROL_MENU, "Purpose");
        click(CONTROL_ITEM, "As it lies in the scene");
        finish_mesh();
        assert_true(app->workspace.editor.tools.mesh.as_in_scene);
        assert_still(name, cancel);
    }
}

static void a_long_folder_or_a_missing_file_moves_nothing(void **state)
{
    const char *deep = scratch_printf("%0100d/%0100d/end", 1, 2);
    assert_true(platform_make_folders(scratch_path(deep), NULL));
    open_app(bone_path(), 1000, 700);
    ask_path(PURPOSE_OPEN, ".seg");
    Pixel name = control(CONTROL_FIELD, "name").middle, cancel = control(CONTROL_BUTTON, "Cancel").middle;
    const char *const typed[][2] = {{deep, ".../end"}, {"absent.seg", "There is no"}};
    for (size_t i = 0; i < COUNT_OF(typed); i++) {
        type_over("name", typed[i][0]);
        press_key(KEY_ENTER, 0);
        settle();
        assert_true(shows(typed[i][1]));
        assert_still(name, cancel);
    }
}

static void export_takes_a_value_that_is_still_being_typed(void **state)
{
    open_app(bone_path(), 1000, 700);
    ask_path(PURPOSE_MESH, ".obj");
    finish_mesh();
    type_over("Longest side in mm", "8o");
    click(CONTROL_BUTTON, "Export");
    assert_int_equal(app->workspace.prompt, PROMPT_PATH);
    assert_true(shows("8o"));
    type_over("Longest side in mm", "80");
    click(CONTROL_BUTTON, "Export");
    finish_mesh();
    Scene *written = scene_load(scratch_path("bone.obj"), (Warnings){0}, NULL).scene;
    double furthest = 0;
    for (uint32_t node = 0; node < written->node_slots; node++)
        furthest = max_of(furthest, written->nodes[node].data.position.x);
    assert_near(furthest, 40, 0.01);
    scene_destroy(written);
}

static void every_warning_can_be_read_after_the_notice_has_faded(void **state)
{
    const char *odd = "v 0 0 0\nv 1 0 0\nv 5 5 5\nl 1 2\nbogus\n";
    open_app(bone_path(), 1000, 700);
    workspace_request(&app->workspace, PENDING_OPEN, scratch_write("odd.obj", odd));
    settle();
    clipboard_paste(&app->workspace.editor, "1 1 0 9 0 -1 -1\n2 3 4 9 0 0.5 1\n");
    settle();
    assert_false(app->notice_shown);
    Pixel button = control(CONTROL_BUTTON, "3 warnings").middle;
    click_at(button);
    assert_near(pixel_distance(control(CONTROL_BUTTON, "3 warnings").middle, button), 0, 0);
    assert_true(shows("Opening odd.obj") && shows("odd.obj:5:") && shows("odd.obj: 1 vertex"));
    assert_true(shows("Pasting") && shows("negative"));
    click(CONTROL_BUTTON, "Dismiss");
    assert_false(shows("warnings"));
}

static int close_window(void **state)
{
    close_app();
    return 0;
}

int main(void)
{
    setenv("XDG_STATE_HOME", scratch_path("state"), 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_in_the_mesh_dialog_moves),
        cmocka_unit_test(a_long_folder_or_a_missing_file_moves_nothing),
        cmocka_unit_test(export_takes_a_value_that_is_still_being_typed),
        cmocka_unit_test(every_warning_can_be_read_after_the_notice_has_faded),
    };
    return cmocka_run_group_tests(tests, NULL, close_window);
}
