// The sides of a three-point soma are no nodes of the scene, and a saved file has them wherever their centre has gone.
#include "edit/session/commit.h"
#include "testing.h"

#include "edit/groups/group_edit.h"
#include "edit/repair/repair.h"
#include "edit/sculpt/symmetry.h"
#include "edit/topology/edit.h"
#include "edit/topology/excerpt.h"
#include "edit/topology/tracing.h"
#include "field/field.h"
#include "io/scene_file.h"
#include "program.h"
#include "scene/graph/scene_extract.h"
#include "scene/scene_merge.h"
#include "scene_text.h"

#include <string.h>

static EditSession session;

#define NEURON "1 1 5 0 0 2 -1 a\n2 1 5 0 -2 2 1 b\n3 1 5 0 2 2 1 c\n4 3 14 0 0 0.5 1 d\n"

static int release(void **state)
{
    edit_session_release(&session);
    return 0;
}

static void select_only(int64_t id)
{
    selection_clear(&session.selection);
    selection_add_node(&session.selection, session.scene, scene_node_with_id(session.scene, id));
    assert_true(edit_session_refresh(&session, NULL));
}

static void start(const char *name, const char *text)
{
    edit_session_release(&session);
    assert_true(edit_session_start(&session, scene_from_text(name, text), NULL));
    select_only(1);
}

static void commit(void)
{
    assert_true(edit_session_commit(&session, "Edit", NULL));
    assert_true(edit_session_refresh(&session, NULL));
}

static const char *as_swc(const Scene *scene)
{
    Text bytes = {0};
    assert_true(scene_serialize(scene, "a.swc", &bytes, (Warnings){0}, NULL));
    const char *text = scratch_printf("%s", bytes.bytes);
    text_release(&bytes);
    return text;
}

// SWC has no mark, so its reader finds a soma by the geometry alone.
static void assert_somas_in_swc(size_t count)
{
    Scene *read = scene_from_text("a.swc", as_swc(session.scene));
    assert_int_equal(read->folded_count, 2 * count);
    assert_int_equal(read->node_count, session.scene->node_count);
    scene_destroy(read);
}

static void assert_saved_and_undone(const char *expected)
{
    commit();
    assert_string_equal(as_swc(session.scene), expected);
    assert_non_null(edit_session_undo(&session));
    assert_string_equal(as_swc(session.scene), NEURON);
    assert_non_null(edit_session_redo(&session));
    assert_string_equal(as_swc(session.scene), expected);
}

static DragSet take_selection(void)
{
    DragSet drag_set = {0};
    drag_set_take_selection(&drag_set, &session, selection_last_node(&session.selection));
    return drag_set;
}

static void place(DragSet drag_set, Vec3 position)
{
    drag_set_place(&drag_set, &session, 0, position);
    drag_set_release(&drag_set);
}

static void the_sides_follow_a_move_a_resize_a_flip_a_new_type_and_a_deletion(void **state)
{
    start("a.swc", NEURON);
    assert_string_equal(scene_outline(session.scene), "1>4");
    place(take_selection(), (Vec3){1, 2, 3});
    assert_saved_and_undone("1 1 1 2 3 2 -1 a\n2 1 1 2 1 2 1 b\n3 1 1 2 5 2 1 c\n4 3 14 0 0 0.5 1 d\n");

    start("a.swc", NEURON);
    DragSet drag_set = take_selection();
    drag_set_resize(&drag_set, &session, 0, 3);
    drag_set_release(&drag_set);
    assert_saved_and_undone("1 1 5 0 0 3 -1 a\n2 1 5 0 -3 3 1 b\n3 1 5 0 3 3 1 c\n4 3 14 0 0 0.5 1 d\n");

    start("a.swc", NEURON);
    selection_clear(&session.selection);
    symmetry_flip(&session);
    assert_saved_and_undone("1 1 -5 0 0 2 -1 a\n2 1 -5 0 -2 2 1 b\n3 1 -5 0 2 2 1 c\n4 3 -14 0 0 0.5 1 d\n");

    start("a.swc", NEURON);
    tracing_set_type(&session, 7);
    assert_saved_and_undone("1 7 5 0 0 2 -1 a\n2 7 5 0 -2 2 1 b\n3 7 5 0 2 2 1 c\n4 3 14 0 0 0.5 1 d\n");

    start("a.swc", NEURON);
    assert_true(edit_delete(&session));
    assert_saved_and_undone("4 3 14 0 0 0.5 -1 d\n");
}

static void a_copy_has_sides_and_a_node_that_grows_from_it_has_none(void **state)
{
    start("a.swc", NEURON);
    DragSet drag_set = {0};
    edit_duplicate(&session, &drag_set);
    place(drag_set, (Vec3){0, 9, 0});
    assert_saved_and_undone(NEURON "5 1 0 9 0 2 -1 a\n6 1 0 7 0 2 5 a\n7 1 0 11 0 2 5 a\n");

    select_only(1);
    drag_set = (DragSet){0};
    edit_extrude(&session, &drag_set);
    place(drag_set, (Vec3){0, -9, 0});
    commit();
    assert_somas_in_swc(2);

    select_only(1);
    Scene *excerpt = excerpt_take(&session), *pasted = scene_from_text("a.seg", scene_to_text(excerpt));
    excerpt_insert(&session, pasted, (Vec3){0, 0, 20});
    commit();
    assert_int_equal(session.selection.nodes.count, 1);
    assert_somas_in_swc(3);
    scene_destroy(excerpt);
    scene_destroy(pasted);
}

static void a_weld_keeps_one_soma_with_its_sides(void **state)
{
    // A second soma at the first, and a loose dendrite that starts there.
    start("a.swc", NEURON "5 1 5 0 0 2 -1\n6 1 5 2 0 2 5\n7 1 5 -2 0 2 5\n8 3 5 0 0 2 -1\n9 3 5 9 0 1 8\n");
    repair_scene(&session.history, (RepairOptions){.weld = 0.01});
    commit();
    assert_string_equal(as_swc(session.scene), NEURON "9 3 5 9 0 1 1\n");
}

static void merged_files_keep_their_sides_and_each_can_be_saved_alone(void **state)
{
    start("a.swc", NEURON);
    Scene *file = scene_from_text("b.swc", NEURON);
    SceneMark mark;
    assert_true(history_mark(&session.history, file->node_count + file->segment_count, &mark));
    assert_true(scene_add_file(session.scene, file, "b.swc", (Warnings){0}, NULL));
    history_take_additions(&session.history, mark);
    assert_saved_and_undone(NEURON "11 1 5 0 0 2 -1 a\n12 1 5 0 -2 2 11 b\n13 1 5 0 2 2 11 c\n14 3 14 0 0 0.5 11 d\n");
    assert_string_equal(scene_outline(session.scene), "11>14 1>4");

    select_only(11);
    place(take_selection(), (Vec3){6, 0, 0});
    commit();
    Scene *alone = scene_extract_group(session.scene, 1, NULL);
    assert_string_equal(as_swc(alone), "1 1 6 0 0 2 -1 a\n2 1 6 0 -2 2 1 b\n3 1 6 0 2 2 1 c\n4 3 14 0 0 0.5 1 d\n");
    scene_destroy(alone);
    scene_destroy(file);
}

static void the_sides_go_to_the_group_that_their_centre_goes_to(void **state)
{
    start("a.swc", NEURON);
    selection_add_all(&session.selection, session.scene);
    group_edit_add(&session, "cell", (SceneGroup){0});
    uint16_t cell = session.group;
    group_edit_assign(&session, cell);
    commit();
    Scene *alone = scene_extract_group(session.scene, cell, NULL);
    assert_string_equal(as_swc(alone), NEURON);
    scene_destroy(alone);
}

static void unusual_somas_keep_their_sphere_and_are_saved_as_they_were(void **state)
{
#define POINTS "node 1 0 0 0 2\n# above\nnode 2 0 2 0 2 soma=side k=v\nnode 3 0 -2 0 2 soma=side # beside\n"
    const char *const files[] = {
        "segmarch 1\n" POINTS "segment 1 2 k=v\nsegment 3 1\n",
        "segmarch 2\n" POINTS "node 4 9 0 0 1\nsegment 1 2\nsegment 1 3\nsegment 1 4 0.5 0.5\n",
        "segmarch 2\ngroup soma\n" POINTS "segment 1 2\nsegment 1 3\ngroup arm hidden=1\nnode 4 9 0 0 1\nsegment 1 4\n",
        "segmarch 1\n" POINTS "node 4 0 -9 0 1\nsegment 1 2\nsegment 1 3\nsegment 3 4\n",
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        start("a.seg", files[i]);
        assert_near(field_at(session.shape, (Vec3){0, 5, 0}), 3, 1e-12);
        assert_string_equal(scene_to_text(session.scene), files[i]);
    }
}

static void a_saved_soma_is_no_larger_than_it_was_drawn(void **state)
{
    for (int is_copy = 0; is_copy < 2; is_copy++) {
        Scene *scene = scene_from_text("a.swc", NEURON);
        scene->folded_count = is_copy ? 0 : scene->folded_count;
        scene_set_segment_style(scene, 2, (SegmentStyle){{0.5, 0.5}, .has_radii = true});
        start("a.seg", scene_to_text(scene));
        assert_int_equal(session.scene->node_count, 2);
        assert_near(field_at(session.shape, (Vec3){0, 0, 0}), 4.5, 1e-12);
        scene_destroy(scene);
    }
}

int main(void)
{
#define TEST(name) cmocka_unit_test_teardown(name, release)
    const struct CMUnitTest tests[] = {
        TEST(the_sides_follow_a_move_a_resize_a_flip_a_new_type_and_a_deletion),
        TEST(a_copy_has_sides_and_a_node_that_grows_from_it_has_none),
        TEST(a_weld_keeps_one_soma_with_its_sides),
        TEST(merged_files_keep_their_sides_and_each_can_be_saved_alone),
        TEST(the_sides_go_to_the_group_that_their_centre_goes_to),
        TEST(unusual_somas_keep_their_sphere_and_are_saved_as_they_were),
        TEST(a_saved_soma_is_no_larger_than_it_was_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
