#include "edit/session/commit.h"
#include "testing.h"

#include "base/allocate.h"
#include "edit/topology/edit.h"
#include "edit/topology/split.h"
#include "field/field.h"
#include "io/scene_file.h"
#include "scene_text.h"

#include <string.h>

static EditSession session;

// A soma, a trunk that forks at 3, and a twig of two segments on 4.
static const char tracing[] = "1 1 0 0 0 1 -1\n2 3 2 0 0 .2 1\n3 3 4 0 0 .2 2\n4 3 6 1 0 .2 3\n5 3 6 -1 0 .2 3\n"
                              "6 3 8 2 0 .2 4\n7 3 9 3 0 .2 6\n";
// A spine on the mirror, with an arm on each side.
static const char figure[] = "node 1 0 0 0 .2\nnode 2 0 1 0 .2\nnode 3 1 1 0 .1\nnode 4 -1 1 0 .1\n"
                             "segment 1 2\nsegment 2 3\nsegment 2 4\n";

static int release(void **state)
{
    edit_session_release(&session);
    return 0;
}

static void start(const char *name, const char *text)
{
    edit_session_release(&session);
    assert_true(edit_session_start(&session, scene_from_text(name, text), NULL));
}

static NodeData node(int64_t id)
{
    return session.scene->nodes[scene_node_with_id(session.scene, id)].data;
}

// The ids end with 0.
static void select_ids(const int *ids)
{
    selection_clear(&session.selection);
    for (; *ids; ids++)
        selection_add_node(&session.selection, session.scene, scene_node_with_id(session.scene, *ids));
    assert_true(edit_session_refresh(&session, NULL));
}

#define select_nodes(...) select_ids((const int[]){__VA_ARGS__, 0})

static uint32_t select_segment(int a, int b)
{
    uint32_t segment =
        scene_find_segment(session.scene, scene_node_with_id(session.scene, a), scene_node_with_id(session.scene, b));
    selection_clear(&session.selection);
    selection_add_segment(&session.selection, session.scene, segment);
    return segment;
}

static DragSet take_selection(void)
{
    DragSet drag_set = {0};
    drag_set_take_selection(&drag_set, &session, selection_last_node(&session.selection));
    return drag_set;
}

static void commit(void)
{
    assert_true(edit_session_commit(&session, "Edit", NULL));
    assert_true(edit_session_refresh(&session, NULL));
}

static void move_held(DragSet *drag_set, Vec3 shift)
{
    for (size_t i = 0; i < drag_set->count; i++)
        drag_set_place(drag_set, &session, i, vec3_add(drag_set->held[i].start, shift));
    drag_set_release(drag_set);
}

#define assert_outline(expected) (commit(), assert_string_equal(scene_outline(session.scene), expected))
#define assert_at(id, ...) assert_true(vec3_equal(node(id).position, (Vec3){__VA_ARGS__}))

static void split_segment_at(uint32_t index, double h)
{
    edit_split_edge_at(&session, session.scene->segments[index].nodes[0], session.scene->segments[index].nodes[1], h);
}

static void splitting_keeps_the_field(void **state)
{
    Random random = {5};
    assert_true(edit_session_start(&session, random_scene(&random, 40, 0.1), NULL));
    Shape *before = shape_create(session.scene, (ShapeOptions){0}, NULL);
    uint32_t segments = session.scene->segment_count;
    split_segment_at(3, 0.3);
    selection_add_all(&session.selection, session.scene);
    assert_true(edit_split(&session));
    commit();
    assert_int_equal(session.scene->segment_count, 2 * (segments + 1));
    for (int i = 0; i < 2000; i++) {
        Vec3 p = random_point(&random, 1.2);
        if (field_at(before, p) > 0)
            assert_near(field_at(session.shape, p), field_at(before, p), 1e-5);
    }
    shape_destroy(before);
}

static void deleting_a_segment_keeps_the_ends_that_are_still_used(void **state)
{
    start("a.swc", tracing);
    select_segment(3, 4);
    assert_true(edit_delete(&session));
    assert_outline("1>2 2>3 3>5 4>6 6>7");
    select_segment(3, 5);
    assert_true(edit_delete(&session));
    assert_outline("1>2 2>3 4>6 6>7");
    select_nodes(6);
    assert_true(edit_delete(&session));
    assert_outline("1>2 2>3 4 7");
    assert_false(edit_delete(&session));
}

static void a_repaired_branch_hangs_from_the_soma_whatever_the_order(void **state)
{
    for (int order = 0; order < 4; order++) {
        start("a.swc", tracing);
        for (int step = 0; step < 2; step++) {
            if (step == order % 2) {
                select_segment(3, 4);
                assert_true(edit_delete(&session));
            } else {
                select_nodes(order < 2 ? 7 : 5, order < 2 ? 5 : 7);
                assert_true(edit_connect(&session));
            }
            commit();
        }
        assert_outline("1>2 2>3 3>5 5>7 6>4 7>6");
        assert_true(scene_format_holds(session.scene, FORMAT_SWC, NULL));
    }
}

static void connecting_adds_no_second_segment_and_survives_a_ring(void **state)
{
    start("a.seg",
          "node 1 0 0 0 1\nnode 2 1 0 0 1\nnode 3 0 1 0 1\nnode 4 5 5 5 1\nsegment 1 2\nsegment 2 3\nsegment 3 1\n");
    select_nodes(2, 1);
    assert_false(edit_connect(&session));
    select_nodes(2, 4);
    assert_true(edit_connect(&session));
    assert_outline("1>2 2>3 2>4 3>1");
}

static void merging_hands_every_segment_to_the_last_node(void **state)
{
    start("a.swc", tracing);
    select_nodes(4, 5);
    assert_true(edit_merge(&session));
    assert_outline("1>2 2>3 3>5 5>6 6>7");
    assert_at(5, 6, -1, 0);
    assert_false(edit_merge(&session));
}

static void a_duplicate_has_the_segments_among_the_selection(void **state)
{
    start("a.swc", tracing);
    select_nodes(3, 4, 5);
    DragSet drag_set = {0};
    edit_duplicate(&session, &drag_set);
    move_held(&drag_set, (Vec3){0, 0, 1});
    assert_outline("1>2 2>3 3>4 3>5 4>6 6>7 9>10 9>8");
    assert_at(9, 4, 0, 1);
    assert_at(3, 4, 0, 0);
}

static void the_first_radius_gives_the_rest_the_default_radius(void **state)
{
    start("a.seg", "node 1 0 0 0 0\nnode 2 9 0 0 0\nsegment 1 2\n");
    double default_radius = session.shape->default_radius;
    select_nodes(1);
    DragSet drag_set = take_selection();
    move_held(&drag_set, (Vec3){0, 1, 0});
    commit();
    assert_int_equal(session.scene->nodes_with_radius, 0);
    drag_set = take_selection();
    drag_set_resize(&drag_set, &session, 0, 2);
    drag_set_release(&drag_set);
    commit();
    assert_near(node(1).style.radius, 2, 0);
    assert_near(node(2).style.radius, default_radius, 0);
    assert_non_null(edit_session_undo(&session));
    assert_int_equal(session.scene->nodes_with_radius, 0);
}

static void values_stop_at_the_limits(void **state)
{
    start("a.seg", figure);
    select_nodes(3);
    DragSet drag_set = take_selection();
    drag_set_resize(&drag_set, &session, 0, 1e300);
    move_held(&drag_set, (Vec3){1e300, -1e300, 0});
    assert_at(3, SCENE_MAX_VALUE, -SCENE_MAX_VALUE, 0);
    assert_near(node(3).style.radius, SCENE_MAX_VALUE, 0);
}

static void a_step_past_the_limit_of_segments_is_taken_back_whole(void **state)
{
    start("a.seg", figure);
    select_nodes(3, 4);
    uint32_t others = SCENE_MAX_COUNT - 1 - session.scene->segment_count;
    session.scene->segment_count += others;
    DragSet drag_set = {0};
    edit_extrude(&session, &drag_set);
    drag_set_release(&drag_set);
    Error error;
    assert_false(edit_session_commit(&session, "Extrude", &error));
    assert_string_equal(error.text, "more than the limit of 4,000,000 segments");
    session.scene->segment_count -= others;
    assert_outline("1>2 2>3 2>4");
}

static void the_mirror_repeats_moves_and_keeps_the_spine_on_it(void **state)
{
    start("a.seg", figure);
    session.mirror = true;
    select_nodes(3, 2, 4);
    DragSet drag_set = take_selection();
    move_held(&drag_set, (Vec3){-0.5, 1, 2});
    assert_at(4, -1.5, 2, 2);
    assert_at(3, 1.5, 2, 2);
    assert_at(2, 0, 2, 2);
}

static void the_mirror_repeats_changes_of_topology(void **state)
{
    start("a.seg", figure);
    session.mirror = true;
    split_segment_at(select_segment(2, 3), 0.25);
    assert_outline("1>2 2>5 2>6 5>4 6>3");
    assert_at(5, -0.25, 1, 0);
    select_nodes(1, 3);
    assert_true(edit_connect(&session));
    assert_outline("1>2 1>3 1>4 2>5 2>6 5>4 6>3");
    select_nodes(6, 3);
    assert_true(edit_merge(&session));
    assert_outline("1>2 1>3 1>4 2>3 2>4");
    select_segment(1, 4);
    assert_true(edit_delete(&session));
    assert_outline("1>2 2>3 2>4");
    select_nodes(3, 4);
    assert_true(edit_merge(&session));
    assert_outline("1>2 2>4");
    assert_at(4, 0, 1, 0);
}

static void extruding_from_the_mirror_makes_a_pair_unless_it_stays_there(void **state)
{
    for (int aside = 0; aside < 2; aside++) {
        start("a.seg", figure);
        session.mirror = true;
        select_nodes(1);
        DragSet drag_set = {0};
        edit_extrude(&session, &drag_set);
        drag_set_place(&drag_set, &session, 0, (Vec3){aside, -1, 0});
        drag_set_release(&drag_set);
        assert_outline(aside ? "1>2 1>5 1>6 2>3 2>4" : "1>2 1>5 2>3 2>4");
    }
    assert_at(6, -1, -1, 0);
}

static void undo_goes_back_to_the_node_that_was_extruded_from(void **state)
{
    start("a.seg", figure);
    select_nodes(3);
    DragSet drag_set = {0};
    edit_extrude(&session, &drag_set);
    move_held(&drag_set, (Vec3){1, 0, 0});
    commit();
    assert_string_equal(edit_session_undo(&session), "Edit");
    assert_int_equal(selection_last_node(&session.selection), scene_node_with_id(session.scene, 3));
}

static void only_a_step_that_changes_something_costs_the_redo(void **state)
{
    start("a.seg", figure);
    select_nodes(3);
    DragSet drag_set = take_selection();
    move_held(&drag_set, (Vec3){1, 0, 0});
    commit();
    uint64_t moved = history_state(&session.history);
    assert_non_null(edit_session_undo(&session));
    assert_int_equal(history_state(&session.history), 0);
    drag_set = take_selection();
    move_held(&drag_set, (Vec3){0, 0, 0});
    commit();
    edit_delete(&session);
    edit_session_cancel(&session);
    assert_non_null(edit_session_redo(&session));
    assert_int_equal(history_state(&session.history), moved);

    assert_non_null(edit_session_undo(&session));
    select_nodes(3);
    edit_delete(&session);
    commit();
    assert_null(edit_session_redo(&session));
    assert_true(history_state(&session.history) != moved && history_state(&session.history) != 0);
}

static void a_step_holds_the_edit_and_not_the_scene(void **state)
{
    Random random = {6};
    assert_true(edit_session_start(&session, random_scene(&random, 5000, 0), NULL));
    selection_add_node(&session.selection, session.scene, 7);
    DragSet drag_set = take_selection();
    for (int i = 0; i < 1000; i++)
        drag_set_place(&drag_set, &session, 0, random_point(&random, 1));
    drag_set_release(&drag_set);
    commit();
    assert_in_range(session.history.bytes, 1, 128);
}

static void run_edit(int which)
{
    static bool (*const simple[])(EditSession *) = {edit_split, edit_connect, edit_merge, edit_delete};
    DragSet drag_set = {0};
    if (which < 4)
        simple[which](&session);
    else if (which == 4)
        edit_extrude(&session, &drag_set);
    else if (which == 5)
        edit_duplicate(&session, &drag_set);
    else
        edit_add_node(&session, (NodeData){.position = {1, 2, 3}});
    move_held(&drag_set, (Vec3){1, 1, 1});
}

static void an_edit_that_runs_out_of_memory_changes_nothing(void **state)
{
    for (int which = 0; which < 7; which++) {
        int refusals = 0;
        for (long allowed = 0, left = -1; left < 0; allowed++) {
            start("a.seg", figure);
            session.mirror = true;
            select_nodes(2, 1, 3);
            const char *before = scene_to_text(session.scene);
            allocate_fail_after(allowed);
            run_edit(which);
            Error error;
            bool ok = edit_session_commit(&session, "Edit", &error);
            left = allocate_fail_after(-1);
            assert_int_equal(strcmp(scene_to_text(session.scene), before) != 0, ok);
            if (!ok)
                assert_string_equal(error.text, "out of memory");
            refusals += !ok;
        }
        assert_true(refusals > 0);
    }
}

static void painting_over_a_colour_is_a_step_of_its_own(void **state)
{
    start("a.seg", "node 1 0 0 0 1 color=ff0000\n");
    select_nodes(1);
    DragSet drag_set = take_selection();
    drag_set_paint(&drag_set, &session, 0, 0x00ff00);
    drag_set_release(&drag_set);
    commit();
    assert_int_equal(node(1).style.color, 0x00ff00);
    assert_non_null(history_undo(&session.history));
    assert_int_equal(node(1).style.color, 0xff0000);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_teardown(name, release)
    const struct CMUnitTest tests[] = {
        TEST(splitting_keeps_the_field),
        TEST(deleting_a_segment_keeps_the_ends_that_are_still_used),
        TEST(a_repaired_branch_hangs_from_the_soma_whatever_the_order),
        TEST(connecting_adds_no_second_segment_and_survives_a_ring),
        TEST(merging_hands_every_segment_to_the_last_node),
        TEST(a_duplicate_has_the_segments_among_the_selection),
        TEST(the_first_radius_gives_the_rest_the_default_radius),
        TEST(values_stop_at_the_limits),
        TEST(a_step_past_the_limit_of_segments_is_taken_back_whole),
        TEST(the_mirror_repeats_moves_and_keeps_the_spine_on_it),
        TEST(the_mirror_repeats_changes_of_topology),
        TEST(extruding_from_the_mirror_makes_a_pair_unless_it_stays_there),
        TEST(undo_goes_back_to_the_node_that_was_extruded_from),
        TEST(only_a_step_that_changes_something_costs_the_redo),
        TEST(a_step_holds_the_edit_and_not_the_scene),
        TEST(an_edit_that_runs_out_of_memory_changes_nothing),
        cmocka_unit_test(painting_over_a_colour_is_a_step_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
