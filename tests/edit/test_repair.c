#include "base/allocate.h"
#include "contact_checks.h"
#include "edit/repair/repair.h"
#include "scene/measure.h"
#include "scene_text.h"

#include <string.h>

static RepairReport repair(Scene *scene, double weld, double prune)
{
    History history = {.scene = scene};
    RepairReport report = repair_scene(&history, (RepairOptions){.weld = weld, .prune = prune, .loops = true});
    if (history.failed)
        fail_msg("%s", history.error.text);
    history_release(&history);
    return report;
}

static void assert_noded(const Scene *scene, double tolerance)
{
    ContactList list = {0};
    assert_true(contacts_find(scene, (ContactSearch){{tolerance, 0}, .limit = CONTACT_DEFAULT_LIMIT}, &list, NULL));
    assert_int_equal(list.counts[CONTACT_CROSS] + list.counts[CONTACT_OVERLAP], 0);
    contact_list_release(&list);
}

static void assert_noded_between_cuts(const Scene *scene, double tolerance)
{
    ContactList list = {0};
    assert_true(contacts_find(scene, (ContactSearch){{tolerance, 0}, .limit = CONTACT_DEFAULT_LIMIT}, &list, NULL));
    for (const Contact *contact = list.items; contact && contact < list.items + list.count; contact++) {
        uint16_t a = contact_side(scene, contact->segments[0]).group,
                 b = contact_side(scene, contact->segments[1]).group;
        bool cut = false;
        for (int slot = a < b ? a : b; slot < (a < b ? b : a); slot++)
            cut |= scene->groups[slot].op == GROUP_CUT;
        assert_true(cut || contact->kind > CONTACT_CROSS);
    }
    contact_list_release(&list);
}

static Scene *random_sticks(Random *random, uint32_t count, double thickness)
{
    Scene *scene = scene_create();
    for (uint32_t i = 0; i < count; i++) {
        Vec3 a = random_point(random, 1), b = random_point(random, 1);
        a.z *= thickness;
        b.z *= thickness;
        add_stick(scene, a, b, random_between(random, 0, 0.01));
    }
    return scene;
}

// Nearly parallel, or nearly through one point: where rounding makes new crossings.
static Scene *random_bundle(Random *random, uint32_t count, bool parallel)
{
    Scene *scene = scene_create();
    double spread = pow(10, random_between(random, -16, -2));
    for (uint32_t i = 0; i < count; i++) {
        double turn = parallel ? 0.3 : random_between(random, 0, PI);
        Vec3 way = {cos(turn), sin(turn), 0}, ends[2];
        for (int end = 0; end < 2; end++) {
            Vec3 noise = vec3_times(random_point(random, spread), (Vec3){1, 1, 0});
            ends[end] =
                vec3_step(vec3_add((Vec3){0.1, 0.7, 0}, noise), way, random_between(random, 0.1, 1) * (end - 0.5));
        }
        add_stick(scene, ends[0], ends[1], 0);
    }
    return scene;
}

static Scene *any_scene(Random *random, uint32_t kind)
{
    uint32_t size = 5 + random_below(random, 30);
    switch (kind % 7) {
    case 0:
    case 1:
        return grid_scene(random, 2 * size, kind % 7 == 0);
    case 2:
    case 3:
        return random_sticks(random, size, kind % 7 == 2 ? 0 : 0.05);
    case 4:
    case 5:
        return random_bundle(random, size, kind % 7 == 4);
    default:
        return random_grouped_scene(random, 2 * size);
    }
}

static void nothing_crosses_afterwards_and_a_second_repair_does_nothing(void **state)
{
    int crowded[5] = {0};
    for (uint32_t seed = 0; seed < 700; seed++) {
        Random random = {seed};
        Scene *scene = any_scene(&random, seed);
        const double scales[] = {1, 1, 0.1, 1e-7, 3e9}, scale = scales[random_below(&random, COUNT_OF(scales))];
        transform_scene(scene, scale, random_point(&random, random_below(&random, 3) ? 0 : 1e5 * scale));
        const double welds[] = {0, contacts_default_tolerance(scene), 1e-4 * scale, 0.02 * scale, 0.3 * scale};
        double weld = welds[seed / 7 % COUNT_OF(welds)], prune = seed % 3 ? 0 : 0.3 * scale;
        RepairReport report = repair(scene, weld, prune);
        crowded[seed / 7 % COUNT_OF(welds)] += report.crowded;
        if (report.kept_apart || report.crowded) {
            (report.kept_apart ? assert_noded_between_cuts : assert_noded)(scene, report.crowded ? welds[1] : weld);
            scene_destroy(scene);
            continue;
        }
        assert_noded(scene, weld);
        uint64_t revision = scene->journal.revision;
        RepairReport again = repair(scene, weld, prune);
        assert_false(repair_changed_anything(&again));
        assert_int_equal(scene->journal.revision, revision);
        scene_destroy(scene);
    }
    assert_int_equal(crowded[0] + crowded[1], 0);
    assert_true(crowded[2] + crowded[3] <= 10); // of 280
}

static void length_and_shape_are_kept(void **state)
{
    for (uint32_t seed = 0; seed < 20; seed++) {
        Random random = {seed};
        Scene *scene = random_sticks(&random, 40, 0);
        for (uint32_t node = 0; node < scene->node_slots; node += 3) // Tapers.
            scene->nodes[node].data.style.radius *= 2;
        Scene *before = scene_copy(scene);
        ContactList list = find_contacts(scene, 0);
        size_t crossings = list.counts[CONTACT_CROSS];
        contact_list_release(&list);
        RepairReport report = repair(scene, contacts_default_tolerance(scene), 0);
        assert_true(crossings > 50);
        assert_int_equal(report.changes.split, 2 * crossings);
        assert_int_equal(scene->node_count, before->node_count + crossings);
        assert_near(scene_total_length(scene), scene_total_length(before), 1e-11);
        for (int i = 0; i < 200; i++) {
            Vec3 p = vec3_times(random_point(&random, 1), (Vec3){1, 1, 0.02});
            assert_near(defined_field(scene, p), defined_field(before, p), 1e-12);
        }
        scene_destroy(before);
        scene_destroy(scene);
    }
}

static void overlaps_leave_the_length_of_their_union(void **state)
{
    for (uint32_t seed = 0; seed < 50; seed++) {
        Random random = {seed};
        Scene *scene = scene_create();
        bool covered[40] = {0};
        for (int i = 0; i < 12; i++) {
            uint32_t from = random_below(&random, 32), to = from + random_below(&random, 8);
            memset(covered + from, true, to - from);
            add_stick(scene, (Vec3){0.3 * from, 0.4 * from, 0}, (Vec3){0.3 * to, 0.4 * to, 0}, 0);
        }
        repair(scene, contacts_default_tolerance(scene), 0);
        double expected = 0;
        for (size_t i = 0; i < COUNT_OF(covered); i++)
            expected += 0.5 * covered[i];
        assert_near(scene_total_length(scene), expected, 1e-12);
        scene_destroy(scene);
    }
}

static void assert_repaired(const char *name, const char *text, double weld, const char *expected)
{
    Scene *scene = scene_from_text(name, text), *wanted = scene_from_text("b.seg", expected);
    repair(scene, weld, 0);
    assert_string_equal(scene_to_text(scene), scene_to_text(wanted));
    scene_destroy(wanted);
    scene_destroy(scene);
}

static void radii_colours_types_keys_and_groups_carry_over(void **state)
{
    assert_repaired("a.seg",
                    "segmarch 2\nnode 1 -1 0 0 1 color=ff0000 type=3\nnode 2 3 0 0 5 color=ff0000 type=4\n"
                    "node 3 0 -1 0 1\nnode 4 0 1 0 1\nsegment 1 2 part=beam\ngroup wire\nsegment 3 4 0.25 0.75\n",
                    1e-9,
                    "segmarch 2\nnode 1 -1 0 0 1 color=ff0000 type=3\nnode 2 3 0 0 5 color=ff0000 type=4\n"
                    "node 5 0 0 0 2 color=ff0000 type=4\n"
                    "segment 1 5 part=beam\nsegment 5 2 part=beam\n"
                    "group wire\nnode 3 0 -1 0 1\nnode 4 0 1 0 1\nsegment 5 3 0.5 0.25\nsegment 5 4 0.5 0.75\n");
}

static void a_thin_segment_stays_thin_where_it_is_welded_to_a_thick_one(void **state)
{
    assert_repaired("a.seg",
                    "node 1 0 0 0 1\nnode 2 5 0 0 1\nnode 3 5 0.1 0 2\nnode 4 5 9 0 2\nsegment 1 2\nsegment 3 4\n", 0.5,
                    "segmarch 2\nnode 1 0 0 0 1\nnode 3 5 0.1 0 2\nnode 4 5 9 0 2\nsegment 3 4\nsegment 1 3 1 1\n");
}

static void the_thicker_of_two_duplicates_stays(void **state)
{
    assert_repaired("a.seg",
                    "segmarch 2\nnode 1 0 0 0 0\nnode 2 5 0 0 0\nnode 3 0 0 0 0\nnode 4 5 0 0 0\n"
                    "segment 1 2 1 1\nsegment 3 4 2 2\n",
                    0, "segmarch 2\nnode 1 0 0 0 0\nnode 2 5 0 0 0\nsegment 1 2 2 2\n");
}

static void spheres_outlast_their_segments_of_no_length(void **state)
{
    assert_repaired("a.seg", "segmarch 2\nnode 1 0 0 0 0\nnode 2 0 0 0 0\nsegment 1 2 2 2\n", 0, "node 1 0 0 0 2\n");
    assert_repaired("a.seg", "node 1 0 0 0 5\nnode 2 0 0 0 1\nnode 3 9 0 0 1\nsegment 1 2\nsegment 2 3\n", 0,
                    "segmarch 2\nnode 1 0 0 0 5\nnode 3 9 0 0 1\nnode 4 0 0 0 5\nsegment 1 3 1 1\n");
}

static void cut_and_hidden_groups_are_left_alone(void **state)
{
    const char *text = "segmarch 2\nnode 1 -1 0 0 1\nnode 2 1 0 0 1\nnode 3 0 -1 0 1\nnode 4 0 1 0 1\nnode 5 1 0 0 1\n"
                       "node 6 -1 0 0 1\nsegment 1 2\ngroup a op=cut\nsegment 3 4\ngroup b hidden=1\nsegment 5 6\n";
    assert_repaired("a.seg", text, 0.1, text);
}

static void a_finely_sampled_line_is_thinned_and_not_collapsed(void **state)
{
    Scene *scene = scene_create();
    add_node(scene, (Vec3){0, 0, 0}, 0);
    for (uint32_t i = 1; i <= 1000; i++)
        add_segment(scene, i - 1, add_node(scene, (Vec3){0.1 * i, 0, 0}, 0));
    repair(scene, 1, 0);
    assert_near(scene_total_length(scene), 100, 2);
    assert_int_equal(scene->segment_count, scene->node_count - 1);
    scene_destroy(scene);
}

static void many_segments_through_one_point_get_one_node(void **state)
{
    Scene *scene = scene_create();
    for (int i = 0; i < 300; i++) {
        Vec3 way = {cos(0.01 * i), sin(0.01 * i), 0}, center = {0.1, 0.3, 0};
        add_stick(scene, vec3_sub(center, way), vec3_add(center, way), 0);
    }
    assert_int_equal(repair(scene, contacts_default_tolerance(scene), 0).changes.split, 300);
    assert_int_equal(scene->node_count, 601);
    scene_destroy(scene);
}

static void an_oversized_result_is_refused_before_anything_is_split(void **state)
{
    enum { LINES = 1420 }; // each way, which makes just over 4,000,000 segments
    Scene *scene = scene_create();
    for (int i = 0; i < LINES; i++) {
        add_stick(scene, (Vec3){-1, i, 0}, (Vec3){LINES, i, 0}, 0);
        add_stick(scene, (Vec3){i, -1, 0}, (Vec3){i, LINES, 0}, 0);
    }
    History history = {.scene = scene};
    repair_scene(&history, (RepairOptions){.weld = 1e-6});
    assert_true(history.failed && strstr(history.error.text, "4,000,000"));
    assert_int_equal(scene->node_slots, 4 * LINES);
    history_release(&history);
    scene_destroy(scene);
}

static void assert_tracing(const char *text, const char *outline, size_t loops)
{
    Scene *scene = scene_from_text("a.swc", text);
    History history = {.scene = scene};
    assert_int_equal(repair_scene(&history, (RepairOptions){.weld = 0.1, .loops = loops > 0}).loops, loops);
    history_release(&history);
    assert_string_equal(scene_outline(scene), outline);
    scene_destroy(scene);
}

static void a_joined_fragment_hangs_from_the_soma(void **state)
{
    assert_tracing("1 3 5 -5 0 1 -1\n2 3 5 5 0 1 1\n3 1 0 0 0 1 -1\n4 3 9 0 0 1 3\n", "3>5 5>1 5>2 5>4", 0);
    assert_tracing("1 3 5 -5 0 1 -1\n2 3 0 0 0 1 1\n3 1 0 0 0 1 -1\n4 3 9 0 0 1 3\n", "3>1 3>4", 0);
}

static void joining_branches_of_one_tree_is_counted_as_a_loop(void **state)
{
    assert_tracing("1 1 0 0 0 1 -1\n2 3 9 0 0 1 1\n3 3 5 5 0 1 1\n4 3 5 -5 0 1 3\n", "1>3 1>5 3>5 5>2 5>4", 1);
}

static void joining_a_collision_bridges_it(void **state)
{
    Scene *scene = scene_create();
    add_stick(scene, (Vec3){-5, 0, 0}, (Vec3){5, 0, 0}, 1);
    add_stick(scene, (Vec3){0, -5, 1}, (Vec3){0, 5, 1}, 1);
    ContactList list = find_contacts(scene, 0);
    History history = {.scene = scene};
    repair_join(&history, &list, 1e-9);
    contact_list_release(&list);
    assert_string_equal(scene_outline(scene), "1>5 3>6 5>2 5>6 6>4");
    assert_near(scene_total_length(scene), 21, 1e-12);
    list = find_contacts(scene, 0);
    assert_int_equal(list.count, 0);
    contact_list_release(&list);
    history_release(&history);
    scene_destroy(scene);
}

static void assert_undone_whole(Scene *scene, bool loops)
{
    const char *before = scene_to_text(scene);
    bool done = false;
    for (long allowed = 0; !done; allowed++) {
        Scene *copy = scene_copy(scene);
        History history = {.scene = copy};
        allocate_fail_after(allowed);
        RepairReport report = repair_scene(&history, (RepairOptions){.weld = 0.3, .prune = 1, .loops = loops});
        done = allocate_fail_after(-1) >= 0;
        assert_int_equal(history_commit(&history, (StepLabel){"Repair", NO_INDEX}, NULL), done);
        assert_true(!done || (repair_changed_anything(&report) && history_undo(&history)));
        assert_string_equal(scene_to_text(copy), before);
        history_release(&history);
        scene_destroy(copy);
    }
    scene_destroy(scene);
}

static void a_repair_is_undone_whole_even_when_memory_runs_out(void **state)
{
    for (int loops = 0; loops < 2; loops++) {
        Random random = {3};
        Scene *scene = grid_scene(&random, 25, true);
        scene->nodes[0].data.style.has_type = true;
        assert_undone_whole(scene, loops);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_crosses_afterwards_and_a_second_repair_does_nothing),
        cmocka_unit_test(length_and_shape_are_kept),
        cmocka_unit_test(overlaps_leave_the_length_of_their_union),
        cmocka_unit_test(radii_colours_types_keys_and_groups_carry_over),
        cmocka_unit_test(a_thin_segment_stays_thin_where_it_is_welded_to_a_thick_one),
        cmocka_unit_test(the_thicker_of_two_duplicates_stays),
        cmocka_unit_test(spheres_outlast_their_segments_of_no_length),
        cmocka_unit_test(cut_and_hidden_groups_are_left_alone),
        cmocka_unit_test(a_finely_sampled_line_is_thinned_and_not_collapsed),
        cmocka_unit_test(many_segments_through_one_point_get_one_node),
        cmocka_unit_test(an_oversized_result_is_refused_before_anything_is_split),
        cmocka_unit_test(a_joined_fragment_hangs_from_the_soma),
        cmocka_unit_test(joining_branches_of_one_tree_is_counted_as_a_loop),
        cmocka_unit_test(joining_a_collision_bridges_it),
        cmocka_unit_test(a_repair_is_undone_whole_even_when_memory_runs_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
