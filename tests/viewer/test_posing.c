#include "sculptor.h"

#include "viewer/commands/properties.h"

#include <stdio.h>

// Hips 1, chest 2 and head 3 on the mirror. Each leg has a hip, a knee, an ankle and two claws: 4 to 8, and 9 to 13.
// Then two eyes, a pupil, a belly that touches a leg, a pad on one shin, a ball by one claw and a hole through the
// head.
static const char figure[] =
    "segmarch 2\nnode 1 0 0 0 .6\nnode 2 0 1.5 0 .4\nnode 3 0 3 0 .5\nsegment 1 2\nsegment 2 3\n"
    "node 4 1 -.5 0 .3\nnode 5 1.5 -1.5 0 .2\nnode 6 1 -2.5 0 .2\nnode 7 1.5 -3 0 .05\nnode 8 .5 -3 0 .05\n"
    "segment 1 4\nsegment 4 5\nsegment 5 6\nsegment 6 7\nsegment 6 8\n"
    "node 9 -1 -.5 0 .3\nnode 10 -1.5 -1.5 0 .2\nnode 11 -1 -2.5 0 .2\nnode 12 -1.5 -3 0 .05\nnode 13 -.5 -3 0 .05\n"
    "segment 1 9\nsegment 9 10\nsegment 10 11\nsegment 11 12\nsegment 11 13\n"
    "node 14 .25 3.2 .4 .15\nnode 15 -.25 3.2 .4 .15\nnode 16 .25 3.2 .56 .03\nnode 17 0 0 .3 .5\n"
    "node 18 -1.25 -2 .2 .05\nnode 19 2.1 -3.4 0 .7\n"
    "group hole op=cut\nnode 20 -1 3.1 0 .1\nnode 21 1 3.1 0 .1\nsegment 20 21\n";

static const char tail[] = "node 1 -3 0 0 .5\nnode 2 -2 0 0 .2\nnode 3 -1 0 0 .2\nnode 4 0 0 0 .2\nnode 5 1 0 0 .2\n"
                           "segment 1 2\nsegment 2 3\nsegment 3 4\nsegment 4 5\n";

static void drag_node(int64_t id, double x, double y)
{
    hands_drag(&editor, pixel_of_node(&editor, id), at(x, y));
}

static void keys_select_a_limb_and_a_path(void **state)
{
    open_text("a.seg", figure);
    select_nodes(5);
    perform(ACTION_SELECT_LIMB);
    assert_int_equal(editor.session.selection.nodes.count, 4);
    select_nodes(7, 3);
    perform(ACTION_SELECT_PATH);
    assert_int_equal(editor.session.selection.nodes.count, 7);
    select_nodes(7, 19);
    perform(ACTION_SELECT_PATH);
    assert_told("No path");
    assert_int_equal(editor.session.selection.nodes.count, 2);
    assert_int_equal(editor.session.history.done, 0);
}

static void a_limb_swings_and_scales_about_its_joint(void **state)
{
    open_text("a.seg", figure);
    select_nodes(5);
    enter("O90");
    assert_at(5, 1.5, -1.5, 0);
    assert_at(6, 2.5, -2, 0);
    assert_at(19, 2.1, -3.4, 0);
    assert_lengths_as_in(figure);
    perform(ACTION_SELECT_LIMB);
    enter("O-90");
    assert_at(7, 1.5, -3, 0);
    select_nodes(5, 6, 7, 8);
    enter("O180");
    assert_at(5, 0.5, 0.5, 0);
    assert_lengths_as_in(figure);
    select_nodes(11);
    enter("S2");
    assert_at(12, -2, -3.5, 0);
    assert_near(node(12).style.radius, 0.1, 0);
    assert_int_equal(editor.session.history.done, 4);
}

static void what_rests_on_a_limb_travels_with_it(void **state)
{
    open_text("a.seg", figure);
    select_nodes(3);
    enter("O90"); // A tip turns about its parent.
    assert_at(3, -1.5, 1.5, 0);
    assert_at(14, -1.7, 1.75, 0.4);
    assert_at(16, -1.7, 1.75, 0.56);
    assert_at(21, -1.6, 2.5, 0);
    assert_at(17, 0, 0, 0.3);
    select_nodes(14);
    enter("O90");
    assert_at(3, -1.5, 1.5, 0);
}

static void eyes_keep_facing_the_snout(void **state)
{
    open_text("a.seg",
              "node 1 0 -3 0 1\nnode 2 0 0 0 .8\nnode 3 2 0 0 .2\nnode 4 .2 .5 .6 .1\nsegment 2 3\nsegment 1 2\n");
    double apart = span(3, 4);
    perform(ACTION_POSE_MODE);
    drag_node(3, 0, 4);
    assert_near(span(3, 4), apart, 1e-9);
}

// Seen from the side: hips 1, chest 2, neck 3, head 4, snout 5 and 6, ears 7 to 10, legs 11 and 12, a stub of a tail
// 13, and an eye 14.
static const char fox[] =
    "node 1 -2 0 0 .5\nnode 2 0 0 0 .6\nnode 3 .6 .8 0 .4\nnode 4 1 1.5 0 %g\nnode 5 1.8 1.3 0 .2\nnode 6 2.3 1.2 0 "
    ".08\n"
    "node 7 .9 2 .3 .25\nnode 8 .9 2 -.3 .25\nnode 9 .8 %g .5 .04\nnode 10 .8 %g -.5 .04\n"
    "node 11 -2 -2.2 .3 .15\nnode 12 -2 -2.2 -.3 .15\nnode 13 -2.9 .3 0 .2\nnode 14 1.35 1.75 .35 .08\n"
    "segment 1 2\nsegment 2 3\nsegment 3 4\nsegment 4 5\nsegment 5 6\nsegment 4 7\nsegment 4 8\nsegment 7 9\n"
    "segment 8 10\nsegment 1 11\nsegment 1 12\nsegment 1 13\n";

static void dragging_a_snout_tilts_the_whole_head(void **state)
{
    // A fox, a hare, a head no thicker than its neck, and one that is the thickest node and so the root.
    static const double kinds[][2] = {{0.55, 2.8}, {0.55, 4}, {0.44, 2.6}, {0.7, 2.8}};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        char scene[1024];
        (void)snprintf(scene, sizeof scene, fox, kinds[kind][0] + 0.01, kinds[kind][1], kinds[kind][1]);
        open_text("a.seg", scene);
        perform(ACTION_POSE_MODE);
        double apart[15];
        for (int id = 4; id <= 14; id++)
            apart[id] = span(6, id);
        drag_node(6, 2, 2.3);
        assert_true(node(6).position.y > node(4).position.y + 0.4);
        for (int id = 4; id <= 14; id += id == 10 ? 4 : 1)
            assert_near(span(6, id), apart[id], 1e-9);
        assert_at(2, 0, 0, 0);
        assert_lengths_as_in(scene);

        Vec3 snout = node(6).position;
        select_nodes(9);
        enter("GX.5");
        assert_at(6, snout.x, snout.y, snout.z);
        drag_node(13, -2.5, 1);
        assert_at(11, -2, -2.2, 0.3);
        assert_int_equal(editor.session.history.done, 3);
    }
}

static void a_chain_folded_on_itself_reaches_its_target(void **state)
{
    open_text("a.seg", "node 1 -2 0 0 .3\nnode 2 1 0 0 .1\nnode 3 -1 0 0 .1\nnode 4 2 0 0 .1\n"
                       "segment 1 2\nsegment 2 3\nsegment 3 4\n");
    perform(ACTION_POSE_MODE);
    drag_node(4, 0, 1.5);
    assert_at(4, 0, 1.5, 0);
}

static void a_drag_in_pose_mode_bends_the_chain(void **state)
{
    open_text("a.seg", figure);
    perform(ACTION_POSE_MODE);
    double claws = span(7, 8);
    drag_node(6, 2, -1);
    assert_at(6, 2, -1, 0);
    assert_at(11, -1, -2.5, 0);
    assert_at(17, 0, 0, 0.3);
    assert_near(span(7, 8), claws, 1e-9);
    drag_node(6, 5, 0);
    assert_at(6, 3 * sqrt(1.25), 0, 0);
    assert_lengths_as_in(figure);
    assert_int_equal(editor.session.history.done, 2);

    select_nodes(9);
    perform(ACTION_PIN);
    drag_node(11, -2, -1);
    assert_at(9, -1, -0.5, 0);
    assert_at(11, -2, -1, 0);
    assert_lengths_as_in(figure);
}

static void the_wheel_takes_a_pose_past_a_branch_point(void **state)
{
    open_text("a.seg", figure);
    perform(ACTION_POSE_MODE);
    hands_press(&editor, pixel_of_node(&editor, 12), BUTTON_LEFT);
    hands_move(&editor, at(-2.5, -1));
    assert_at(11, -1, -2.5, 0);
    hands_wheel(&editor, 5);
    hands_release(&editor, at(-2.5, -1), BUTTON_LEFT);
    assert_at(12, -2.5, -1, 0);
    assert_at(1, 0, 0, 0);
    assert_lengths_as_in(figure);
    assert_int_equal(editor.session.history.done, 1);
}

static void a_leg_bends_from_a_hip_that_is_buried_in_the_trunk(void **state)
{
    open_text("a.seg", "node 1 0 0 0 1\nnode 2 0 2 0 .5\nnode 3 2 0 0 .5\nnode 4 .01 0 .8 .4\nnode 5 .3 -1.5 .8 .2\n"
                       "node 6 0 -3 .8 .2\nsegment 1 2\nsegment 1 3\nsegment 1 4\nsegment 4 5\nsegment 5 6\n");
    hands_click(&editor, at(0, 0));
    assert_int_equal(selection_last_node(&editor.session.selection), scene_node_with_id(editor.session.scene, 4));
    perform(ACTION_POSE_MODE);
    drag_node(6, -1, -2);
    assert_at(4, 0.01, 0, 0.8);
    assert_at(6, -1, -2, 0.8);
}

static void the_mirror_applies_to_a_pose(void **state)
{
    open_text("a.seg", figure);
    perform(ACTION_POSE_MODE);
    perform(ACTION_MIRROR);
    double from_knee = span(18, 10), from_ankle = span(18, 11);
    drag_node(6, 2, -1);
    assert_at(11, -2, -1, 0);
    assert_near(span(18, 10), from_knee, 1e-9);
    assert_near(span(18, 11), from_ankle, 1e-9);
    select_nodes(2);
    enter("O90");
    assert_at(3, 0, 1.5, 1.5);
    assert_at(15, -0.25, 1.1, 1.7);
    assert_lengths_as_in(figure);
}

static void a_loop_is_carried_but_not_bent(void **state)
{
    const char *lasso = "node 1 -3 0 0 .5\nnode 2 -1 0 0 .1\nnode 3 0 1 0 .1\nnode 4 0 -1 0 .1\n"
                        "segment 1 2\nsegment 2 3\nsegment 3 4\nsegment 4 2\n";
    open_text("a.seg", lasso);
    perform(ACTION_POSE_MODE);
    drag_node(3, 2, 2);
    assert_told("loop");
    assert_int_equal(editor.session.history.done, 0);
    drag_node(2, -3, 2);
    assert_at(3, -4, 3, 0);
    assert_lengths_as_in(lasso);
}

static void a_chain_stops_at_a_root_in_its_midst_and_that_is_saved(void **state)
{
    open_text("a.seg", tail);
    select_nodes(3);
    perform(ACTION_SET_ROOT);
    open_text("a.seg", scene_to_text(editor.session.scene));
    perform(ACTION_POSE_MODE);
    drag_node(1, -1, 4);
    assert_at(1, -1, 2, 0);
    assert_at(5, 1, 0, 0);
    drag_node(3, 0, 0);
    assert_at(5, 2, 0, 0);

    open_text("a.swc", "1 3 0 0 0 1 -1\n2 3 1 0 0 1 1\n3 3 2 0 0 1 2\n");
    select_nodes(3);
    perform(ACTION_SET_ROOT);
    assert_string_equal(scene_outline(editor.session.scene), "2>1 3>2");
    assert_false(node(3).style.is_root);
}

static void neighbours_follow_a_soft_selection(void **state)
{
    open_text("a.seg", tail);
    perform(ACTION_SOFT);
    editor.session.soft_reach = 2 / 1.2;
    select_nodes(5);
    hands_key(&editor, 'G', 0);
    hands_wheel(&editor, 1);
    enter("Y2");
    assert_at(5, 1, 2, 0);
    assert_at(4, 0, 1, 0);
    assert_at(3, -1, 0, 0);
    select_nodes(2);
    enter("R0.8");
    assert_near(node(2).style.radius, 0.8, 0);
    assert_near(node(3).style.radius, 0.4, 1e-12);
    assert_int_equal(editor.session.history.done, 2);
}

static void numbers_are_typed_during_a_gesture(void **state)
{
    open_text("a.seg", tail);
    select_nodes(5);
    enter("GX1.5");
    enter("GZ-10/4");
    assert_at(5, 2.5, 0, -2.5);
    enter("EY2");
    assert_at(6, 2.5, 2, -2.5);
    enter("R0,4*");
    assert_told("is unfinished");
    hands_key(&editor, KEY_BACKSPACE, 0);
    assert_string_equal(hints_of(&editor).headline, "Radius 0,4|");
    enter("");
    assert_near(node(6).style.radius, 0.4, 0);
    assert_int_equal(editor.session.history.done, 4);
}

static void the_mirror_says_when_it_holds_a_node_back(void **state)
{
    open_text("a.seg", figure);
    perform(ACTION_MIRROR);
    select_nodes(2);
    hands_key(&editor, 'G', 0);
    hands_key(&editor, 'X', 0);
    hands_move(&editor, at(3, 0));
    assert_string_equal(hints_of(&editor).headline, "Move 0: the mirror keeps this on X = 0");
    enter("2");
    assert_told("mirror");
    assert_false(property_set_center(&editor.session, 0, 2, NULL));
    assert_int_equal(editor.session.history.done + editor.session.history.open_count, 0);
}

static void new_ids_leave_no_gaps(void **state)
{
    open_text("a.seg", "node 1 0 0 0 .2\nnode 2 0 0 3 .2\n");
    perform(ACTION_MIRROR);
    select_nodes(1, 2);
    hands_key(&editor, 'E', 0);
    hands_key(&editor, KEY_ESCAPE, 0);
    select_nodes(1, 2);
    enter("EY1");
    enter("EX1");
    perform(ACTION_UNDO);
    select_nodes(4);
    enter("EY1");
    assert_string_equal(scene_outline(editor.session.scene), "1>4 2>3 4>5");
}

static void a_gesture_from_a_menu_waits_for_a_press(void **state)
{
    open_text("a.seg", tail);
    select_nodes(5);
    editor_choose(&editor, ACTION_MOVE);
    hands_drag(&editor, at(2, 2), at(2, 3));
    assert_at(5, 1, 1, 0);
    editor_choose(&editor, ACTION_MOVE);
    hands_click(&editor, at(2, 2));
    hands_click(&editor, at(3, 2));
    assert_at(5, 2, 1, 0);
    assert_int_equal(editor.mode, MODE_IDLE);
}

static void double_clicks_draw_a_chain(void **state)
{
    open_text("a.seg", "");
    hands_double_click(&editor, at(0, 0));
    hands_double_click(&editor, at(0, 0));
    hands_double_click(&editor, at(1, 1));
    hands_wheel(&editor, -2);
    hands_click(&editor, at(2, 0));
    assert_near(node(3).style.radius, node(2).style.radius / (1.15 * 1.15), 1e-12);
    assert_string_equal(scene_outline(editor.session.scene), "1>2 2>3");
    assert_at(3, 2, 0, 0);
    assert_int_equal(editor.mode, MODE_IDLE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(keys_select_a_limb_and_a_path),
        TEST(a_limb_swings_and_scales_about_its_joint),
        TEST(what_rests_on_a_limb_travels_with_it),
        TEST(eyes_keep_facing_the_snout),
        TEST(dragging_a_snout_tilts_the_whole_head),
        TEST(a_chain_folded_on_itself_reaches_its_target),
        TEST(a_drag_in_pose_mode_bends_the_chain),
        TEST(the_wheel_takes_a_pose_past_a_branch_point),
        TEST(a_leg_bends_from_a_hip_that_is_buried_in_the_trunk),
        TEST(the_mirror_applies_to_a_pose),
        TEST(a_loop_is_carried_but_not_bent),
        TEST(a_chain_stops_at_a_root_in_its_midst_and_that_is_saved),
        TEST(neighbours_follow_a_soft_selection),
        TEST(numbers_are_typed_during_a_gesture),
        TEST(the_mirror_says_when_it_holds_a_node_back),
        TEST(new_ids_leave_no_gaps),
        TEST(a_gesture_from_a_menu_waits_for_a_press),
        TEST(double_clicks_draw_a_chain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
