// What a repair must not change, on seeded scenes.
#include "contact_checks.h"
#include "edit/repair/repair.h"
#include "scene/graph/components.h"
#include "scene/graph/roots.h"
#include "scene/measure.h"
#include "scene/solids.h"
#include "scene_text.h"

#include <stdio.h>
#include <string.h>

static RepairReport repair(Scene *scene, RepairOptions options)
{
    History history = {.scene = scene};
    RepairReport report = repair_scene(&history, options);
    if (history.failed)
        fail_msg("%s", history.error.text);
    history_release(&history);
    return report;
}

static void assert_same_field(const Scene *after, const Scene *before, double tolerance, uint64_t seed)
{
    Random random = {seed};
    for (uint32_t i = 0; i < 150; i++) {
        // Half of the points are around the nodes, where welds act.
        Vec3 a = before->nodes[random_below(&random, before->node_slots)].data.position;
        Vec3 b = before->nodes[random_below(&random, before->node_slots)].data.position;
        Vec3 p = vec3_add(vec3_mix(a, b, i % 2 * random_between(&random, 0, 1)), random_point(&random, 0.5));
        double now = defined_field(after, p), then = defined_field(before, p);
        if (now != then && !(fabs(now - then) <= tolerance))
            fail_msg("seed %d: the field at (%g, %g, %g) went from %g to %g", (int)seed, p.x, p.y, p.z, then, now);
    }
}

// Sticks, balls and sticks of no length on a small grid, so that many share ends or whole stretches, in groups that
// add, cut or are hidden. Every node is off the grid by up to `noise`.
static Scene *crowded_lattice(Random *random, double noise)
{
    Scene *scene = scene_create();
    for (uint32_t count = random_below(random, 4); count > 0; count--) {
        SceneGroup group = {.op = random_below(random, 4) == 0 ? GROUP_CUT : GROUP_ADD,
                            .hidden = random_below(random, 4) == 0};
        assert_true(scene_store_text(scene, (char[]){'g', (char)('0' + count)}, 2, &group.name));
        scene_add_group(scene, group, NULL);
    }
    bool flat = random_below(random, 2);
    for (uint32_t i = 0; i < 36; i++) {
        Vec3 point = {random_below(random, 4), random_below(random, 3), flat ? 0 : random_below(random, 2)};
        uint32_t node =
            add_node(scene, vec3_add(point, random_point(random, noise / 2)), 0.05 * (1 + random_below(random, 8)));
        SegmentStyle style = {{random_between(random, 0, 0.4), random_between(random, 0, 0.4)},
                              (uint16_t)random_below(random, scene->group_slots),
                              random_below(random, 3) == 0};
        scene->nodes[node].data.style.group = style.group;
        if (i > 0 && random_below(random, 3))
            scene_set_segment_style(
                scene, add_segment(scene, random_below(random, 2) ? i - 1 : random_below(random, i), i), style);
    }
    return scene;
}

static void the_unblended_surface_stays_to_within_the_weld_distance(void **state)
{
    for (uint64_t seed = 0; seed < 1500; seed++) {
        Random random = {seed};
        double weld = (double[]){1e-9, 0.01, 0.1}[seed % 3], noise = seed < 900 ? weld / 2 : 2 * weld;
        Scene *scene = crowded_lattice(&random, seed % 3 ? noise : 0), *before = scene_copy(scene);
        repair(scene, (RepairOptions){.weld = weld});
        assert_same_field(scene, before, weld, seed);
        scene_destroy(before);
        scene_destroy(scene);
    }
}

static void assert_axes_within(const Scene *scene, const Scene *other, double distance)
{
    for (uint32_t s = 0; s < scene->segment_slots; s++) {
        Capsule axis = contact_side(scene, s).capsule;
        for (int step = 0; scene->segments[s].alive && step <= 4; step++)
            assert_true(defined_field(other, vec3_mix(axis.a, axis.b, step / 4.0)) <= distance * (1 + 1e-6));
    }
}

static void welds_and_bends_do_not_add_up_where_segments_crowd(void **state)
{
    int too_crowded = 0;
    for (uint64_t seed = 0; seed < 130; seed++) {
        Random random = {seed};
        Scene *scene = scene_create();
        for (int i = 0; i < 25; i++) {
            Vec3 a = random_point(&random, 1), b = random_point(&random, 1);
            add_stick(scene, (Vec3){a.x, a.y, 0}, (Vec3){b.x, b.y, 0}, 0);
        }
        Scene *before = scene_copy(scene);
        double weld = seed < 100 ? 0.03 : 0.01 * (double)(seed - 95);
        too_crowded += repair(scene, (RepairOptions){.weld = weld}).crowded && seed < 100;
        assert_axes_within(scene, before, weld);
        assert_axes_within(before, scene, weld);
        scene_destroy(before);
        scene_destroy(scene);
    }
    assert_true(too_crowded <= 5);
}

static void assert_pieces_apart(const Scene *scene, double distance)
{
    Components components;
    ContactList list = {0};
    assert_true(components_find(&components, scene, NULL));
    assert_true(contacts_find(scene, (ContactSearch){{distance, 0}, .limit = CONTACT_DEFAULT_LIMIT}, &list, NULL));
    for (size_t i = 0; i < list.count; i++)
        assert_int_equal(components.piece_of[scene->segments[list.items[i].segments[0]].nodes[0]],
                         components.piece_of[scene->segments[list.items[i].segments[1]].nodes[0]]);
    contact_list_release(&list);
    components_release(&components);
}

// The struts end within the weld distance of others, but often no one point is that near them all.
static void a_joint_too_wide_to_weld_is_linked(void **state)
{
    const double weld = 0.05;
    size_t links = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        Random random = {seed};
        Scene *scene = scene_create();
        for (int i = 0; i < 14; i++)
            add_stick(scene, random_point(&random, weld), vec3_normalize(random_point(&random, 1)), 0);
        Scene *before = scene_copy(scene);
        links += repair(scene, (RepairOptions){.weld = weld}).linked;
        assert_pieces_apart(scene, weld);
        assert_axes_within(scene, before, weld);
        assert_axes_within(before, scene, weld);
        scene_destroy(before);
        scene_destroy(scene);
    }
    assert_true(links > 0);
}

static void hidden_and_cut_groups_stay_whole(void **state)
{
    for (uint64_t seed = 0; seed < 300; seed++) {
        Random random = {seed};
        Scene *scene = crowded_lattice(&random, seed % 2 ? 0.05 : 0), *before = scene_copy(scene);
        repair(scene, (RepairOptions){.weld = 0.1, .prune = seed % 3 ? 0 : 2});
        for (uint32_t s = 0; s < scene->segment_slots; s++) {
            if (group_is_solid(scene, scene->segments[s].style.group))
                continue;
            assert_true(s < before->segment_slots && scene->segments[s].alive);
            ContactSide now = contact_side(scene, s), then = contact_side(before, s);
            assert_memory_equal(&now.capsule, &then.capsule, sizeof(Capsule));
        }
        for (uint32_t node = 0; node < before->node_slots; node++)
            if (before->nodes[node].degree == 0 && !is_solid_lone_node(before, node))
                assert_true(scene->nodes[node].alive && scene->nodes[node].degree == 0);
        scene_destroy(before);
        scene_destroy(scene);
    }
}

static uint32_t store_key(Scene *scene, const char *name, uint32_t number)
{
    char text[32];
    uint32_t handle = 0;
    assert_true(scene_store_text(scene, text, (size_t)snprintf(text, sizeof text, "%s=<%u>", name, number), &handle));
    return handle;
}

static void marks_and_keys_survive(void **state)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        Random random = {seed};
        Scene *scene = crowded_lattice(&random, 0);
        for (uint32_t node = 0; node < scene->node_slots; node++) {
            NodeStyle *style = &scene->nodes[node].data.style;
            style->keys = store_key(scene, node % 2 ? "label" : "load", node);
            style->pinned = random_below(&random, 5) == 0;
            style->is_root = node == 7;
        }
        for (uint32_t s = 0; s < scene->segment_slots; s++)
            scene->segments[s].keys = store_key(scene, "part", s);
        Scene *before = scene_copy(scene);
        repair(scene, (RepairOptions){.weld = 1e-9});
        const char *text = scene_to_text(scene);
        scene_destroy(scene);
        scene = scene_from_text("a.seg", text);
        for (const Node *old = before->nodes; old < before->nodes + before->node_slots; old++) {
            bool found = false;
            for (const Node *node = scene->nodes; node < scene->nodes + scene->node_slots; node++)
                found |= vec3_distance(node->data.position, old->data.position) <= 1e-9 &&
                         strstr(scene_text(scene, node->data.style.keys), scene_text(before, old->data.style.keys)) &&
                         node->data.style.pinned >= old->data.style.pinned &&
                         node->data.style.is_root >= old->data.style.is_root;
            assert_true(found);
        }
        for (uint32_t s = 0; s < before->segment_slots; s++) {
            Capsule axis = contact_side(before, s).capsule;
            assert_true(vec3_equal(axis.a, axis.b) || strstr(text, scene_text(before, before->segments[s].keys)));
        }
        scene_destroy(before);
        scene_destroy(scene);
    }
}

// Flat trees that cross themselves and each other, with repeated points and steps in radius. The first node is a soma.
static Scene *random_tracing(Random *random, bool in_pieces)
{
    Scene *scene = scene_create();
    for (uint32_t i = 0; i < 40; i++) {
        uint32_t parent = i > 0 ? random_below(random, i) : 0;
        Vec3 point = i > 0 && random_below(random, 5) == 0 ? scene->nodes[parent].data.position
                                                           : random_grid_point(random, true);
        add_node(scene, point, i == 0 ? 0.8 : 0.1 * (1 + random_below(random, 3)));
        scene->nodes[i].data.style.has_type = true;
        scene->nodes[i].data.style.type = i == 0 ? 1 : 2 + (int32_t)random_below(random, 2);
        if (i > 0 && (!in_pieces || random_below(random, 5)))
            add_segment(scene, parent, i);
    }
    return scene;
}

static uint32_t count_forks(const Scene *scene)
{
    uint32_t count = 0;
    for (uint32_t node = 0; node < scene->node_slots; node++)
        count += scene->nodes[node].degree > 2;
    return count;
}

static void assert_swc_holds(const Scene *scene)
{
    Components components;
    assert_true(components_find(&components, scene, NULL));
    assert_int_equal(components.cycle_count, 0);
    uint32_t roots = 0;
    for (uint32_t node = 0; node < scene->node_slots; node++)
        roots += is_root_of_tracing(scene, node);
    assert_int_equal(roots, components.piece_count);
    assert_int_equal(scene->segments_with_radii, 0);
    components_release(&components);
}

static void a_tracing_stays_a_tree_with_its_radii(void **state)
{
    for (uint64_t seed = 0; seed < 400; seed++) {
        Random random = {seed};
        Scene *scene = random_tracing(&random, seed % 2), *before = scene_copy(scene);
        RepairOptions options = {.weld = (double[]){0, 1e-9, 0.3}[seed % 3]};
        assert_int_equal(repair(scene, options).loops, 0);
        assert_swc_holds(scene);
        assert_true(is_root_of_tracing(scene, 0));
        assert_same_field(scene, before, options.weld + 1e-12, seed);
        RepairReport again = repair(scene, options);
        assert_false(repair_changed_anything(&again));
        if (seed % 2 == 0) {
            assert_near(scene_total_length(scene), scene_total_length(before), 1e-9);
            repair(scene, (RepairOptions){.weld = options.weld, .prune = 2});
            assert_true(count_forks(scene) <= count_forks(before));
        }
        scene_destroy(before);
        scene_destroy(scene);
    }
}

static void loops_keep_the_surface_of_a_tracing_too(void **state)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        Random random = {seed};
        Scene *scene = random_tracing(&random, seed % 2), *before = scene_copy(scene);
        RepairOptions options = {.weld = 1e-9, .loops = true, .radius_steps = seed % 4 < 2};
        assert_true(repair(scene, options).loops > 0);
        assert_same_field(scene, before, 1e-9, seed);
        assert_true(!options.radius_steps || scene->segments_with_radii == 0);
        scene_destroy(before);
        scene_destroy(scene);
    }
}

static void assert_outline(const char *name, const char *text, RepairOptions options, const char *outline)
{
    Scene *scene = scene_from_text(name, text);
    repair(scene, options);
    assert_string_equal(scene_outline(scene), outline);
    scene_destroy(scene);
}

static void a_lone_soma_is_linked_to_a_thin_stem_that_starts_in_it(void **state)
{
    assert_outline("a.swc", "1 3 0 0 0 1 -1\n2 3 50 0 0 1 1\n3 1 0 0 0 10 -1\n", (RepairOptions){0}, "1>2 3>1");
}

static void a_loose_branch_is_joined_at_its_break_and_not_where_it_crosses(void **state)
{
    assert_outline("a.swc",
                   "1 1 0 0 0 1 -1\n2 3 9 0 0 1 1\n3 3 9 5 0 1 2\n4 3 5 -5 0 1 -1\n5 3 5 5 0 1 4\n6 3 9 5 0 1 5\n",
                   (RepairOptions){0}, "1>2 2>3 3>5 5>4");
}

static void a_hidden_segment_makes_no_fork_to_prune_at(void **state)
{
    assert_outline("a.seg",
                   "segmarch 2\nnode 1 0 0 0 1\nnode 2 9 0 0 1\nnode 3 10 0 0 1\nnode 4 9 9 0 1\nsegment 1 2\n"
                   "segment 2 3\ngroup a hidden=1\nsegment 2 4\n",
                   (RepairOptions){.prune = 2}, "1>2 2>3 2>4");
}

static void slivers_are_counted_unless_they_go(void **state)
{
    for (uint64_t seed = 0; seed < 30; seed++) {
        Random random = {seed};
        Scene *comb = scene_create();
        add_stick(comb, (Vec3){0, 0, 0}, (Vec3){10, 0, 0}, 0);
        double longest = 0;
        for (int tooth = 1; tooth < 10; tooth++) {
            double overshoot = tooth % 3 ? pow(10, random_between(&random, -6, -2)) : 1;
            longest = tooth % 3 ? max_of(longest, overshoot) : longest;
            add_stick(comb, (Vec3){tooth, 3, 0}, (Vec3){tooth, -overshoot, 0}, 0);
        }
        const RepairOptions options[] = {{.weld = 1e-9}, {.weld = 1.1 * longest}, {.weld = 1e-9, .prune = 0.1}};
        for (int i = 0; i < 3; i++) {
            Scene *scene = scene_copy(comb);
            RepairReport report = repair(scene, options[i]);
            assert_int_equal(report.slivers, i == 0 ? 6 : 0);
            assert_near(report.longest_sliver, i == 0 ? longest : 0, 1e-12);
            scene_destroy(scene);
        }
        scene_destroy(comb);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_unblended_surface_stays_to_within_the_weld_distance),
        cmocka_unit_test(welds_and_bends_do_not_add_up_where_segments_crowd),
        cmocka_unit_test(a_joint_too_wide_to_weld_is_linked),
        cmocka_unit_test(hidden_and_cut_groups_stay_whole),
        cmocka_unit_test(marks_and_keys_survive),
        cmocka_unit_test(a_tracing_stays_a_tree_with_its_radii),
        cmocka_unit_test(loops_keep_the_surface_of_a_tracing_too),
        cmocka_unit_test(a_lone_soma_is_linked_to_a_thin_stem_that_starts_in_it),
        cmocka_unit_test(a_loose_branch_is_joined_at_its_break_and_not_where_it_crosses),
        cmocka_unit_test(a_hidden_segment_makes_no_fork_to_prune_at),
        cmocka_unit_test(slivers_are_counted_unless_they_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
