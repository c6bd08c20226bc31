// The timeline and the list of poses, used through the real panels.
#define _XOPEN_SOURCE 700

#include "panel_driver.h"

#include "viewer/animation/posing.h"

#include <string.h>

static const char *open_arm(void)
{
    const char *path =
        scratch_write("arm.seg", "segmarch 3\nnode 1 0 0 0 .5 root\nnode 2 2 0 0 .2\nsegment 1 2\n"
                                 "pose up\nturn 2 0 0 1 90\nclip wave\nkey 0 rest\nkey 1 up\nkey 2 rest\n");
    open_app(path, 1280, 720);
    return path;
}

static Editor *editor_of_app(void)
{
    return &app->workspace.editor;
}

// The clip as it would be saved, and the count of steps that led to it.
static void assert_clip(size_t steps, const char *text)
{
    assert_string_equal(strstr(scene_to_text(editor_model(editor_of_app())->scene), "clip "), text);
    assert_int_equal(editor_model(editor_of_app())->history.done, steps);
}

static void drag(Pixel from, double to_x)
{
    cursor = from;
    send_input((Input){.kind = INPUT_MOVE});
    send_input((Input){.kind = INPUT_PRESS});
    for (int step = 1; step <= 4; step++) {
        cursor.x = mix(from.x, to_x, step / 4.0);
        send_input((Input){.kind = INPUT_MOVE});
        settle();
    }
    send_input((Input){.kind = INPUT_RELEASE});
    settle();
}

static void each_change_is_one_step(void **state)
{
    open_arm();
    assert_false(editor_is_posed(editor_of_app()));
    click(CONTROL_BUTTON, "wave");
    Pixel first = control(CONTROL_TEXT, "key 1").middle, second = control(CONTROL_TEXT, "key 2").middle;
    drag(second, mix(first.x, second.x, 0.5));
    assert_clip(1, "clip wave\nkey 0 rest\nkey 0.5 up\nkey 2 rest\n");
    control(CONTROL_TEXT, "wave at 0.50 s: editing the pose up");
    drag((Pixel){second.x + 40, second.y}, mix(first.x, second.x, 1.5));
    control(CONTROL_TEXT, "wave at 1.50 s: posing it adds a key");
    click(CONTROL_MENU, "Add a key");
    click(CONTROL_ITEM, "up");
    assert_clip(2, "clip wave\nkey 0 rest\nkey 0.5 up\nkey 1.5 up\nkey 2 rest\n");
    click(CONTROL_BUTTON, "Loop");
    assert_clip(3, "clip wave loop=1\nkey 0 rest\nkey 0.5 up\nkey 1.5 up\nkey 2 rest\n");
    click(CONTROL_MENU, "Change the key");
    click(CONTROL_ITEM, "Remove the key");
    type_over("Seconds", "4");
    press_key(KEY_ENTER, 0);
    assert_clip(5, "clip wave loop=1\nkey 0 rest\nkey 1 up\nkey 4 rest\n");
    for (int i = 0; i < 5; i++)
        press_key('Z', WITH_CTRL);
    assert_clip(0, "clip wave\nkey 0 rest\nkey 1 up\nkey 2 rest\n");
    close_app();
}

static void playing_leaves_nothing_to_save_or_search_and_save_writes_the_model(void **state)
{
    const char *path = open_arm(), *text = scene_in_file(path);
    uint64_t contacts = contact_tour_state(&app->tour)->revision;
    press_key(' ', 0);
    for (int frame = 0; frame < 9; frame++) {
        posing_advance(editor_of_app(), frame / 8.0);
        settle();
    }
    assert_near(editor_of_app()->session.scene->nodes[1].data.position.y, 2, 1e-9);
    assert_false(workspace_is_unsaved(&app->workspace));
    assert_string_equal(save_and_read(path), text);
    click(CONTROL_BUTTON, "Model");
    assert_false(editor_is_posed(editor_of_app()));
    assert_int_equal(contact_tour_state(&app->tour)->revision, contacts);
    close_app();
}

static void a_position_typed_in_a_pose_bends_the_limb(void **state)
{
    open_app(scratch_write("leg.seg", "segmarch 3\nnode 1 0 4 0 .5 root\nnode 2 1 2 0 .2\nnode 3 0 0 0 .2\n"
                                      "segment 1 2\nsegment 2 3\npose step\n"),
             1280, 720);
    Editor *editor = editor_of_app();
    posing_show(editor, stance_of_pose(0));
    settle();
    click_at(pixel_between(3, 3));
    type_over("Y", "0.75");
    press_key(KEY_ENTER, 0);
    settle();
    const Node *nodes = editor->session.scene->nodes;
    assert_near(nodes[2].data.position.y, 0.75, 1e-4);
    assert_near(strtod(control(CONTROL_FIELD, "Y").value, NULL), 0.75, 1e-4);
    assert_near(vec3_distance(nodes[1].data.position, nodes[2].data.position), sqrt(5), 1e-6);
    assert_true(editor_model(editor)->scene->nodes[2].data.position.y == 0);
    assert_int_equal(editor_model(editor)->history.done, 1);
    type_over("Y", "-9");
    press_key(KEY_ENTER, 0);
    assert_non_null(strstr(editor->notice.line.text, "reaches only Y = -0.47"));
    close_app();
}

static int prepare(void **state)
{
    return setenv("XDG_STATE_HOME", scratch_path("state"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_change_is_one_step),
        cmocka_unit_test(a_position_typed_in_a_pose_bends_the_limb),
        cmocka_unit_test(playing_leaves_nothing_to_save_or_search_and_save_writes_the_model),
    };
    return cmocka_run_group_tests(tests, prepare, NULL);
}
