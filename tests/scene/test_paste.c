// What is pasted or added can be seen, and lies on top of nothing.
#include "edit/session/commit.h"
#include "testing.h"

#include "edit/topology/excerpt.h"
#include "scene/scene_merge.h"
#include "scene_text.h"

static EditSession session;
static const Vec3 STEP = {0.1, 0.1, 0};

#define ARM "node 1 1 0 0 0.1\nnode 2 2 0.3 0 0.1\nsegment 1 2\n"

static int release(void **state)
{
    edit_session_release(&session);
    return 0;
}

static void start(const char *text)
{
    edit_session_release(&session);
    assert_true(edit_session_start(&session, scene_from_text("a.seg", text), NULL));
}

static void paste(const char *text, Vec3 step)
{
    Scene *excerpt = scene_from_text("a.seg", text);
    excerpt_insert(&session, excerpt, step);
    scene_destroy(excerpt);
    assert_true(edit_session_commit(&session, "Paste", NULL));
    assert_true(edit_session_refresh(&session, NULL));
}

static void assert_nodes_apart(const Scene *scene)
{
    for (uint32_t a = 0; a < scene->node_slots; a++)
        for (uint32_t b = 0; b < a; b++)
            assert_true(vec3_distance(scene->nodes[a].data.position, scene->nodes[b].data.position) > 1e-3);
}

static void a_paste_shows_its_group_within_the_same_step(void **state)
{
    const char *before = "segmarch 2\ngroup arm hidden=1\n" ARM "group other hidden=1\nnode 3 9 9 9 1\n";
    start(before);
    paste("segmarch 2\ngroup arm\n" ARM "group new hidden=1\nnode 3 5 5 5 1\n", STEP);
    assert_true(!session.scene->groups[0].hidden && session.scene->groups[1].hidden &&
                !session.scene->groups[2].hidden);
    assert_int_equal(session.selection.nodes.count, 3);
    assert_nodes_apart(session.scene);
    edit_session_undo(&session);
    assert_string_equal(scene_to_text(session.scene), before);
}

static void repeated_pastes_never_land_on_each_other(void **state)
{
    for (int mirror = 0; mirror < 2; mirror++) {
        start(ARM);
        session.mirror = mirror;
        for (int i = 0; i < 120; i++)
            paste(ARM, STEP);
        // A copy of a paste, whose steps round differently.
        Scene *copy = excerpt_take(&session);
        paste(scene_to_text(copy), (Vec3){-0.1, -0.1, 0});
        scene_destroy(copy);
        paste(ARM, (Vec3){1, 0, 0}); // The mirror allows no step along X.
        assert_int_equal(session.scene->segment_count, 1 + 122 * (1 + mirror));
        assert_nodes_apart(session.scene);
    }
}

static void every_node_and_mirror_image_of_a_paste_is_kept_clear(void **state)
{
    start(ARM);
    paste("node 9 7 7 7 1\n" ARM, STEP);
    session.mirror = true;
    paste("node 1 -1 0 0 0.1\nnode 2 -2 0.3 0 0.1\nsegment 1 2\n", STEP);
    paste("node 1 1e-17 5 0 0.1\nnode 2 1e-17 6 0 0.1\nsegment 1 2\n", STEP); // on the plane, but for rounding
    assert_int_equal(session.scene->segment_count, 5);
    assert_nodes_apart(session.scene);
}

static void a_paste_into_free_space_stays_where_it_was(void **state)
{
    start("node 7 9 9 9 1\n");
    paste(ARM, STEP);
    assert_true(vec3_equal(session.scene->nodes[1].data.position, (Vec3){1, 0, 0}));
}

static void an_added_file_is_shown_and_moves_only_if_it_is_all_there_already(void **state)
{
    start(ARM);
    Scene *thicker = scene_from_text("a.seg", "node 1 1 0 0 0.2\nnode 2 2 0.3 0 0.1\nsegment 1 2\n");
    assert_false(excerpt_step_off_original(session.scene, thicker, STEP));
    Scene *same = scene_from_text("a.seg", "segmarch 2\ngroup arm hidden=1\n" ARM);
    assert_true(excerpt_step_off_original(session.scene, same, STEP));
    assert_true(scene_add_file(session.scene, same, "a.seg", (Warnings){0}, NULL));
    assert_false(session.scene->groups[1].hidden);
    assert_nodes_apart(session.scene);
    scene_destroy(thicker);
    scene_destroy(same);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_teardown(name, release)
    const struct CMUnitTest tests[] = {
        TEST(a_paste_shows_its_group_within_the_same_step),
        TEST(repeated_pastes_never_land_on_each_other),
        TEST(every_node_and_mirror_image_of_a_paste_is_kept_clear),
        TEST(a_paste_into_free_space_stays_where_it_was),
        TEST(an_added_file_is_shown_and_moves_only_if_it_is_all_there_already),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
