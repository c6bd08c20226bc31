#include "hands.h"

#include "contact_checks.h"
#include "viewer/analysis/contact_tour.h"
#include "viewer/commands/contact_join.h"

#include <string.h>

static Editor instance, *const editor = &instance;
static ContactTour tour;

// Two crossings that are each other's mirror image.
static const char crosses[] = "camera 1 2 9 0 0 0 40\nnode 1 1 0 0 .05\nnode 2 3 0 0 .05\nnode 3 1.5 -1 0 .05\n"
                              "node 4 1.5 1 0 .05\nnode 5 -1 0 0 .05\nnode 6 -3 0 0 .05\nnode 7 -1.5 -1 0 .05\n"
                              "node 8 -1.5 1 0 .05\nsegment 1 2\nsegment 3 4\nsegment 5 6\nsegment 7 8\n";
static const Vec3 crossing = {1.5, 0, 0};

static int release(void **state)
{
    contact_tour_release(&tour);
    editor_release(editor);
    instance = (Editor){0};
    return 0;
}

static void settle(void)
{
    assert_true(editor_refresh(editor, NULL));
    contact_tour_update(&tour, editor);
    assert_true(live_contacts_finish(tour.live, editor->session.scene, (LiveContactsOptions){0}, NULL));
}

static void start(Scene *scene)
{
    release(NULL);
    viewport_resize(&editor->view, 800, 600, 1);
    assert_true(editor_open(editor, scene, NULL));
    settle();
}

static const char *outline(void)
{
    return scene_outline(editor->session.scene);
}

static void a_double_click_near_a_marker_joins_both_segments_at_the_exact_point(void **state)
{
    start(scene_from_text("a.seg", crosses));
    hands_double_click(editor, pixel_plus(pixel_of(editor, crossing), 4, 0));
    assert_string_equal(outline(), "1>9 3>9 5>6 7>8 9>2 9>4");
    assert_true(vec3_equal(position_of(editor, 9), crossing));
    assert_int_equal(selection_last_node(&editor->session.selection), scene_node_with_id(editor->session.scene, 9));
    hands_key(editor, 'Z', WITH_CTRL);
    assert_string_equal(outline(), "1>2 3>4 5>6 7>8");
}

static void a_double_click_with_the_markers_hidden_splits_one_segment(void **state)
{
    start(scene_from_text("a.seg", crosses));
    editor->markers_hidden = true;
    hands_double_click(editor, pixel_plus(pixel_of(editor, crossing), 4, 0));
    assert_int_equal(editor->session.scene->segment_count, 5);
}

static void the_mirror_joins_the_image_too(void **state)
{
    start(scene_from_text("a.seg", crosses));
    hands_key(editor, 'M', WITH_SHIFT);
    hands_double_click(editor, pixel_of(editor, crossing));
    assert_int_equal(editor->session.scene->segment_count, 8);
    assert_int_equal(editor->session.history.done, 1);
}

static void a_listed_place_is_selected_and_joined_with_all_its_segments(void **state)
{
    Scene *scene = scene_create();
    for (int i = 0; i < 3; i++)
        add_stick(scene, (Vec3){-1, i - 1, 0}, (Vec3){1, 1 - i, 0}, 0);
    start(scene);
    contact_tour_join(&tour, editor);
    assert_int_equal(editor->session.history.done, 0);
    contact_tour_select(&tour, editor, 0);
    assert_int_equal(editor->session.selection.segments.count, 2);
    contact_tour_join(&tour, editor);
    assert_string_equal(outline(), "1>7 3>7 5>7 7>2 7>4 7>6");
}

static void a_loop_in_a_tracing_is_warned_of(void **state)
{
    start(scene_from_text("a.swc", "1 1 0 0 0 .1 -1\n2 3 9 0 0 .1 1\n3 3 5 5 0 .1 1\n4 3 5 -5 0 .1 3\n"));
    contact_tour_step(&tour, editor, true);
    contact_tour_join(&tour, editor);
    assert_true(editor->notice.is_problem && strstr(editor->notice.line.text, "1 loop"));
}

static void finish_repair(void)
{
    job_wait(&tour.repair.job);
    repair_task_update(&tour.repair, editor);
    assert_false(tour.repair.job.running);
}

static void a_lone_soma_is_listed_selected_and_joined(void **state)
{
    start(scene_from_text("a.swc", "1 3 9 0 0 1 -1\n2 3 50 0 0 1 1\n3 1 0 0 0 10 -1\n"));
    contact_tour_select(&tour, editor, 0);
    assert_non_null(contact_of_selection(editor));
    contact_tour_join(&tour, editor);
    assert_string_equal(outline(), "1>2 3>1");
}

static void repair_all_keeps_a_tree_and_join_here_keeps_its_radii(void **state)
{
    start(scene_from_text("a.swc", "1 1 0 0 0 .5 -1\n2 3 9 0 0 .5 1\n3 2 5 5 0 .1 1\n4 2 5 -5 0 .1 3\n"));
    repair_task_start(&tour.repair, editor, 0);
    finish_repair();
    assert_string_equal(outline(), "1>2 1>3 3>4");
    double before = defined_field(editor->session.scene, (Vec3){5.5, 3, 0});
    contact_tour_step(&tour, editor, true);
    contact_tour_join(&tour, editor);
    settle();
    assert_int_equal(contact_tour_state(&tour)->contacts.counts[CONTACT_CROSS], 0);
    assert_int_equal(editor->session.scene->segments_with_radii, 0);
    assert_near(defined_field(editor->session.scene, (Vec3){5.5, 3, 0}), before, 1e-12);
}

static void repair_all_keeps_the_keys_that_it_merges(void **state)
{
    start(scene_from_text(
        "a.seg", "node 1 0 0 0 1\nnode 2 5 0 0 1 a=1\nnode 3 5 0 0 1 b=2\nnode 4 5 5 0 1\nsegment 1 2\nsegment 3 4\n"));
    repair_task_start(&tour.repair, editor, 0);
    finish_repair();
    assert_non_null(strstr(scene_to_text(editor->session.scene), "a=1 b=2"));
}

static void a_repair_in_the_background_equals_a_direct_one_and_is_one_step(void **state)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        Random random = {seed};
        Scene *scene = seed % 2 ? random_grouped_scene(&random, 60) : grid_scene(&random, 30, true);
        for (uint32_t node = 0; seed % 4 == 0 && node < scene->node_slots; node += 2)
            scene->nodes[node].data.style.has_type = true;
        Scene *direct = scene_copy(scene);
        const char *before = scene_outline(scene);
        History history = {.scene = direct};
        repair_scene(&history, (RepairOptions){.weld = 0.1});
        start(scene);
        repair_task_start(&tour.repair, editor, 0.1);
        finish_repair();
        assert_int_equal(scene->segment_count, direct->segment_count);
        assert_int_equal(scene->node_count, direct->node_count);
        for (uint32_t s = 0, own = 0; s < direct->segment_slots; own += direct->segments[s++].alive) {
            while (direct->segments[s].alive && !scene->segments[own].alive)
                own++;
            for (int end = 0; direct->segments[s].alive && end < 2; end++) {
                const NodeData *a = &scene->nodes[scene->segments[own].nodes[end]].data,
                               *b = &direct->nodes[direct->segments[s].nodes[end]].data;
                assert_true(vec3_equal(a->position, b->position) && a->style.color == b->style.color &&
                            a->style.has_type == b->style.has_type);
                assert_true(scene_segment_radius(scene, own, end) == scene_segment_radius(direct, s, end));
            }
        }
        if (history.open_count > 0)
            assert_string_equal(edit_session_undo(&editor->session), "Repair");
        assert_string_equal(scene_outline(scene), before);
        history_release(&history);
        scene_destroy(direct);
    }
}

static void an_edit_stops_a_repair(void **state)
{
    start(scene_from_text("a.seg", crosses));
    repair_task_start(&tour.repair, editor, 0);
    hands_click(editor, pixel_of_node(editor, 2));
    hands_key(editor, KEY_DELETE, 0);
    finish_repair();
    assert_string_equal(outline(), "1 3>4 5>6 7>8");
    assert_true(editor->notice.is_problem);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_double_click_near_a_marker_joins_both_segments_at_the_exact_point),
        cmocka_unit_test(a_double_click_with_the_markers_hidden_splits_one_segment),
        cmocka_unit_test(the_mirror_joins_the_image_too),
        cmocka_unit_test(a_listed_place_is_selected_and_joined_with_all_its_segments),
        cmocka_unit_test(a_loop_in_a_tracing_is_warned_of),
        cmocka_unit_test(a_repair_in_the_background_equals_a_direct_one_and_is_one_step),
        cmocka_unit_test(an_edit_stops_a_repair),
        cmocka_unit_test(a_lone_soma_is_listed_selected_and_joined),
        cmocka_unit_test(repair_all_keeps_a_tree_and_join_here_keeps_its_radii),
        cmocka_unit_test(repair_all_keeps_the_keys_that_it_merges),
    };
    return cmocka_run_group_tests(tests, NULL, release);
}
