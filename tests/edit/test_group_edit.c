#include "edit/session/commit.h"
#include "testing.h"

#include "edit/groups/group_edit.h"
#include "edit/groups/plane_edit.h"
#include "edit/topology/edit.h"
#include "edit/topology/split.h"
#include "field/field.h"
#include "scene/group_names.h"
#include "scene_text.h"

#include <stdio.h>
#include <string.h>

static EditSession session;

// A body with a hand of its own group on each side, and eyes that share their centres with their sockets.
static const char figure[] =
    "segmarch 2\nblend 0.1\n"
    "node 1 0 0 0 .5\nnode 2 0 1 0 .4\nnode 3 1 1 0 .1\nnode 4 -1 1 0 .1\n"
    "segment 1 2\nsegment 2 3\nsegment 2 4\n"
    "group hands blend=0.01\nnode 5 2 1 0 .1\nnode 6 -2 1 0 .1\nsegment 3 5 .08 .04\nsegment 4 6 .08 .04\n"
    "group sockets op=cut\nnode 7 .2 1 .3 .15\nnode 8 -.2 1 .3 .15\n"
    "group eyes\nnode 9 .2 1 .3 .1\nnode 10 -.2 1 .3 .1\n";

static int start(void **state)
{
    return !edit_session_start(&session, scene_from_text("a.seg", figure), NULL);
}

static int release(void **state)
{
    edit_session_release(&session);
    return 0;
}

static uint32_t node(int64_t id)
{
    return scene_node_with_id(session.scene, id);
}

static uint32_t segment(int64_t a, int64_t b)
{
    return scene_find_segment(session.scene, node(a), node(b));
}

static void commit(void)
{
    assert_true(edit_session_commit(&session, "Edit", NULL));
    assert_true(edit_session_refresh(&session, NULL));
}

// Of a segment, or with `b` 0 of a node.
static void pick(int64_t a, int64_t b)
{
    selection_clear(&session.selection);
    if (b)
        selection_add_segment(&session.selection, session.scene, segment(a, b));
    else
        selection_add_node(&session.selection, session.scene, node(a));
    assert_true(edit_session_refresh(&session, NULL));
}

static const char *group_of(int64_t a, int64_t b)
{
    const Scene *scene = session.scene;
    return scene_group_name(scene,
                            b ? scene->segments[segment(a, b)].style.group : scene->nodes[node(a)].data.style.group);
}

static const char *order(void)
{
    static char text[200];
    size_t size = 0;
    for (uint32_t place = 0; place < session.scene->settings.group_count; place++)
        size += (size_t)snprintf(text + size, sizeof text - size, "%s%s", place ? "," : "",
                                 scene_group_name(session.scene, session.scene->settings.group_order[place]));
    return text;
}

static void assert_radii(int64_t a, int64_t b, double at_a, double at_b)
{
    int end = session.scene->segments[segment(a, b)].nodes[1] == node(a);
    assert_near(scene_segment_radius(session.scene, segment(a, b), end), at_a, 1e-15);
    assert_near(scene_segment_radius(session.scene, segment(a, b), !end), at_b, 1e-15);
}

static void resize(double radius)
{
    DragSet drag_set = {0};
    drag_set_take_selection(&drag_set, &session, selection_last_node(&session.selection));
    for (size_t i = 0; i < drag_set.count; i++)
        drag_set_resize(&drag_set, &session, i, radius);
    drag_set_release(&drag_set);
    commit();
}

static void grow(void (*edit)(EditSession *session, DragSet *drag_set))
{
    DragSet drag_set = {0};
    edit(&session, &drag_set);
    for (size_t i = 0; i < drag_set.count; i++)
        drag_set_place(&drag_set, &session, i, vec3_add(drag_set.held[i].start, (Vec3){0, 0, -1}));
    drag_set_release(&drag_set);
    commit();
}

static void a_new_segment_continues_the_one_that_it_grows_from(void **state)
{
    session.mirror = true;
    pick(5, 0);
    grow(edit_extrude);
    assert_string_equal(group_of(5, 11), "hands");
    assert_string_equal(group_of(6, 12), "hands");
    assert_radii(6, 12, 0.04, 0.04);
    pick(3, 0); // The wrist is in both, so the active group decides.
    grow(edit_extrude);
    assert_string_equal(group_of(3, 13), "hands");
    pick(1, 0);
    pick(3, 0);
    grow(edit_extrude);
    assert_string_equal(group_of(3, 15), "main");
}

static void split_segment_at(uint32_t index, double h)
{
    edit_split_edge_at(&session, session.scene->segments[index].nodes[0], session.scene->segments[index].nodes[1], h);
}

static void splitting_duplicating_and_merging_keep_groups_and_radii(void **state)
{
    split_segment_at(segment(3, 5), 0.25);
    commit();
    assert_string_equal(group_of(11, 5), "hands");
    assert_radii(3, 11, 0.08, 0.07);
    assert_radii(11, 5, 0.07, 0.04);
    pick(11, 5);
    grow(edit_duplicate);
    assert_string_equal(group_of(12, 13), "hands");
    assert_radii(12, 13, 0.04, 0.07);
    pick(11, 0);
    selection_add_node(&session.selection, session.scene, node(1));
    edit_merge(&session);
    commit();
    assert_string_equal(group_of(1, 5), "hands");
    assert_radii(1, 5, 0.07, 0.04);
    history_reverse_segment(&session.history, segment(1, 5));
    assert_radii(1, 5, 0.07, 0.04);
}

static void a_node_left_alone_stays_in_its_segments_group(void **state)
{
    pick(2, 0);
    edit_delete(&session);
    pick(5, 0);
    edit_delete(&session);
    commit();
    assert_string_equal(group_of(3, 0), "hands");
}

static void the_mirror_tells_an_eye_from_its_socket(void **state)
{
    session.mirror = true;
    assert_int_equal(edit_session_twin(&session, node(7)), node(8));
    assert_int_equal(edit_session_twin(&session, node(9)), node(10));
}

static void a_selection_becomes_a_group_a_cut_or_a_crisp_part(void **state)
{
    const char *before = scene_to_text(session.scene);
    session.mirror = true;
    pick(2, 3);
    group_edit_from_selection(&session, NEW_GROUP_ALIKE);
    commit();
    assert_string_equal(order(), "main,group,hands,sockets,eyes");
    assert_string_equal(group_of(2, 4), "group");

    Vec3 in_arm = {-0.35, 1, 0};
    assert_true(field_at(session.shape, in_arm) < 0);
    group_edit_from_selection(&session, NEW_GROUP_CUT);
    commit();
    assert_string_equal(order(), "main,hands,sockets,eyes,group");
    assert_true(field_at(session.shape, in_arm) > 0);
    assert_radii(2, 4, 0.1, 0.1);

    pick(5, 0); // A tip stands for its segment.
    session.mirror = false;
    group_edit_from_selection(&session, NEW_GROUP_CRISP);
    commit();
    assert_string_equal(group_of(3, 5), "part");
    assert_string_equal(group_of(4, 6), "hands");
    assert_near(scene_group_blend(session.scene, session.group), 0, 0);

    for (int step = 0; step < 3; step++)
        assert_non_null(edit_session_undo(&session));
    assert_string_equal(scene_to_text(session.scene), before);
    assert_int_not_equal(group_edit_place(session.scene, session.group), NO_INDEX);
}

static void deleting_a_group_keeps_the_nodes_that_others_use(void **state)
{
    group_edit_delete(&session, group_find(session.scene, "main"));
    group_edit_delete(&session, group_find(session.scene, "sockets"));
    commit();
    assert_string_equal(order(), "hands,eyes");
    assert_string_equal(scene_outline(session.scene), "10 3>5 4>6 9");
    assert_string_equal(scene_group_name(session.scene, session.group), "hands");
}

static void names_stay_unique_and_the_limit_is_told(void **state)
{
    assert_false(group_edit_rename(&session, 0, "eyes"));
    assert_false(group_edit_rename(&session, 0, ""));
    group_edit_add(&session, "eyes", (SceneGroup){0});
    commit();
    assert_string_equal(order(), "main,hands,sockets,eyes,eyes 2");
    while (session.scene->settings.group_count < SCENE_MAX_GROUPS)
        scene_add_group(session.scene, (SceneGroup){0}, NULL);
    pick(1, 2);
    group_edit_from_selection(&session, NEW_GROUP_CUT);
    Error error;
    assert_false(edit_session_commit(&session, "Cut", &error));
    assert_non_null(strstr(error.text, "2,000 groups"));
    assert_string_equal(group_of(1, 2), "main");
}

static void what_is_hidden_cannot_be_selected(void **state)
{
    selection_add_all(&session.selection, session.scene);
    group_edit_set(&session, 0, (SceneGroup){.hidden = true});
    commit();
    assert_int_equal(session.selection.nodes.count, 8);
    edit_split(&session);
    commit();
    assert_int_equal(session.scene->segment_count, 7);
}

static void a_segments_own_radius_leaves_its_neighbours_alone(void **state)
{
    session.mirror = true;
    pick(2, 3);
    own_radius_set(&session, true);
    commit();
    resize(0.2);
    assert_radii(2, 3, 0.2, 0.2);
    assert_radii(2, 4, 0.2, 0.2);
    assert_radii(1, 2, 0.5, 0.4);
    assert_radii(3, 5, 0.08, 0.04);
    pick(3, 0); // No segment here shows the node's radius.
    resize(0.1);
    assert_radii(2, 4, 0.2, 0.1);
    assert_radii(4, 6, 0.04, 0.04);
    pick(2, 3);
    own_radius_set(&session, false);
    assert_radii(2, 4, 0.4, 0.1);
}

static void a_flat_base_lies_just_above_the_lowest_point_whichever_way_is_up(void **state)
{
    for (int z_up = 0; z_up < 2; z_up++) {
        plane_edit_set_z_up(&session, z_up);
        assert_int_equal(plane_edit_find_base(session.scene), NO_INDEX);
        assert_true(plane_edit_add_base(&session));
        commit();
        assert_int_equal(plane_edit_find_base(session.scene), z_up);
        double lowest = vec3_component(shape_bounds(session.shape).low, 1 + z_up);
        assert_true(lowest > -0.49 && lowest < -0.3);
    }
}

static void a_setting_put_back_is_no_step(void **state)
{
    SceneGroup first = session.scene->groups[0];
    group_edit_set(&session, 0, (SceneGroup){.soft = 1});
    group_edit_set(&session, 0, first);
    group_edit_move(&session, 0, 0);
    commit();
    assert_int_equal(session.history.step_count, 0);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, start, release)
    const struct CMUnitTest tests[] = {
        TEST(a_new_segment_continues_the_one_that_it_grows_from),
        TEST(splitting_duplicating_and_merging_keep_groups_and_radii),
        TEST(a_node_left_alone_stays_in_its_segments_group),
        TEST(the_mirror_tells_an_eye_from_its_socket),
        TEST(a_selection_becomes_a_group_a_cut_or_a_crisp_part),
        TEST(deleting_a_group_keeps_the_nodes_that_others_use),
        TEST(names_stay_unique_and_the_limit_is_told),
        TEST(what_is_hidden_cannot_be_selected),
        TEST(a_segments_own_radius_leaves_its_neighbours_alone),
        TEST(a_flat_base_lies_just_above_the_lowest_point_whichever_way_is_up),
        TEST(a_setting_put_back_is_no_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
