#include "contact_checks.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "contact/contact_sites.h"
#include "contact/search/chain_bounds.h"
#include "contact/search/contact_probe.h"

// The shortest path between every two nodes, by Floyd and Warshall.
static double *all_paths(const Scene *scene)
{
    size_t n = scene->node_slots;
    double *paths = allocate_zeroed(n * n, sizeof *paths);
    for (uint32_t a = 0; a < n; a++)
        for (uint32_t b = 0; b < n; b++)
            paths[a * n + b] = a == b || scene_find_segment(scene, a, b) != NO_INDEX
                                   ? vec3_distance(scene->nodes[a].data.position, scene->nodes[b].data.position)
                                   : INFINITY;
    for (size_t via = 0; via < n; via++)
        for (size_t a = 0; a < n; a++)
            for (size_t b = 0; b < n; b++)
                paths[a * n + b] = min_of(paths[a * n + b], paths[a * n + via] + paths[via * n + b]);
    return paths;
}

static ContactList try_all_pairs(const Scene *scene, PairRules rules)
{
    ContactList list = {0};
    double *paths = all_paths(scene);
    for (uint32_t a = 0; a < scene->segment_slots; a++) {
        for (uint32_t b = a + 1; b < scene->segment_slots; b++) {
            SegmentProxy p = proxy_from_scene(scene, a), q = proxy_from_scene(scene, b);
            Pair pair = pair_examine(&p.capsule, &q.capsule, rules);
            double path = INFINITY, radii = pair.radii[0] + pair.radii[1];
            for (int i = 0; i < 4; i++)
                path = min_of(path, pair.to_ends[0][i / 2] + pair.to_ends[1][i % 2] +
                                        paths[(size_t)p.nodes[i / 2] * scene->node_slots + q.nodes[i % 2]]);
            double joint[] = {-1, rules.tolerance, 2 * radii + 1e-12, 2 * (radii + rules.clearance) + 1e-12, INFINITY};
            if (path <= joint[pair.kind])
                continue;
            assert_true(ARRAY_RESERVE(list.items, list.capacity, list.count + 1));
            list.items[list.count++] = (Contact){pair.kind, {a, b}, 0, {pair.points[0], pair.points[1]}, pair.gap};
        }
    }
    free(paths);
    return list;
}

static void search_finds_what_trying_all_pairs_does(void **state)
{
    Random random = {1};
    size_t seen[CONTACT_KINDS] = {0};
    for (int trial = 0; trial < 240; trial++) {
        Scene *scene = trial % 3 == 2 ? random_scene(&random, 120, 0) : grid_scene(&random, 70, trial % 3);
        PairRules rules = {(double[]){0, 1e-9, 0.03, 0.7}[random_below(&random, 4)], random_below(&random, 2) * 0.25};
        ContactList found = {0}, expected = try_all_pairs(scene, rules);
        assert_true(contacts_find(scene, (ContactSearch){rules, .limit = SIZE_MAX}, &found, NULL));
        assert_same_contacts(&found, &expected, 0);
        for (int kind = 0; kind < CONTACT_KINDS; kind++)
            seen[kind] += found.counts[kind];
        contact_list_release(&found);
        contact_list_release(&expected);
        scene_destroy(scene);
    }
    for (int kind = 0; kind < CONTACT_KINDS; kind++)
        assert_true(seen[kind] > 1000);
}

static void a_lone_soma_has_the_contacts_of_its_sphere_and_other_lone_nodes_have_none(void **state)
{
    Random random = {7};
    for (int trial = 0; trial < 60; trial++) {
        Scene *scene = grid_scene(&random, 30, trial % 2), *sticks = scene_copy(scene);
        for (int i = 0; i < 12; i++) {
            Vec3 center = random_grid_point(&random, trial % 2);
            double radius = 0.4 * random_below(&random, 4);
            uint32_t node = add_node(scene, center, radius);
            scene->nodes[node].data.style = (NodeStyle){.radius = radius, .type = i % 3, .has_type = i > 0};
            if (i % 3 == 1)
                add_stick(sticks, center, center, radius);
        }
        PairRules rules = {trial % 3 ? 1e-9 : 0, trial % 4 * 0.2};
        ContactList found = {0}, expected = try_all_pairs(sticks, rules);
        for (size_t i = 0; i < 2 * expected.count; i++) {
            uint32_t *entry = &expected.items[i / 2].segments[i % 2];
            if (*entry >= scene->segment_slots)
                *entry = CONTACT_SOMA + 31 + 3 * (*entry - scene->segment_slots);
        }
        assert_true(contacts_find(scene, (ContactSearch){rules, .limit = SIZE_MAX}, &found, NULL));
        assert_same_contacts(&found, &expected, 0);
        assert_true(contacts_find(scene, (ContactSearch){rules, .limit = expected.count - 1}, &found, NULL));
        assert_true(found.truncated && found.count == expected.count - 1);
        contact_list_release(&found);
        contact_list_release(&expected);
        scene_destroy(sticks);
        scene_destroy(scene);
    }
}

static void scaling_changes_no_answer(void **state)
{
    static const double factors[] = {1e-6, 1e6, 1e14, 1e-200};
    Random random = {2};
    for (int trial = 0; trial < 120; trial++) {
        Scene *scene = grid_scene(&random, 60, trial / 4 % 2);
        double factor = factors[trial % 4], clearance = trial % 3 ? 0 : 0.5;
        ContactList expected = find_contacts(scene, clearance);
        for (uint32_t node = 0; node < scene->node_slots; node++) {
            NodeData data = scene->nodes[node].data;
            data.position = vec3_scale(data.position, factor);
            data.style.radius *= factor;
            scene_set_node(scene, node, data);
        }
        ContactList scaled = find_contacts(scene, clearance * factor);
        for (Contact *contact = scaled.items; contact && contact < scaled.items + scaled.count; contact++) {
            contact->gap /= factor;
            for (int i = 0; i < 2; i++)
                contact->points[i] = vec3_scale(contact->points[i], 1 / factor);
        }
        assert_same_contacts(&scaled, &expected, 1e-6);
        contact_list_release(&scaled);
        contact_list_release(&expected);
        scene_destroy(scene);
    }
}

static Scene *polyline(const Vec3 *points, uint32_t count, double radius)
{
    Scene *scene = scene_create();
    for (uint32_t i = 0; i < count; i++)
        if (add_node(scene, points[i], radius) > 0)
            add_segment(scene, i - 1, i);
    return scene;
}

// Destroys the scene.
static void assert_pairs_and_places(Scene *scene, double clearance, size_t pair_count, size_t place_count)
{
    ContactList list = find_contacts(scene, clearance);
    ContactSiteList places = {0};
    assert_true(
        contact_sites_group(scene, &list, (PairRules){contacts_default_tolerance(scene), clearance}, &places, NULL));
    assert_int_equal(list.count, pair_count);
    assert_int_equal(places.count, place_count);
    for (size_t i = 0; i < places.count; i++)
        pair_count -= places.items[i].pairs;
    assert_int_equal(pair_count, 0);
    contact_site_list_release(&places);
    contact_list_release(&list);
    scene_destroy(scene);
}

static void joints_and_neighbours_along_a_branch_are_not_contacts(void **state)
{
    Vec3 arc[200];
    for (int i = 0; i < 200; i++)
        arc[i] = (Vec3){cos(0.01 * (i - i % 2)), sin(0.01 * (i - i % 2)), 0}; // each point twice
    assert_pairs_and_places(polyline(arc, 200, 0.2), 0.1, 0, 0);
    assert_pairs_and_places(polyline(arc, 200, 0), 0, 0, 0);
    assert_pairs_and_places(scene_create(), 0, 0, 0);
}

static void branch_that_doubles_back_overlaps_itself(void **state)
{
    assert_pairs_and_places(polyline((Vec3[]){{0, 0, 0}, {2, 2, 2}, {1, 1, 1}}, 3, 0.1), 0, 1, 1);
}

static void more_clearance_hides_no_collision(void **state)
{
    Vec3 hairpin[] = {{0, 0, 0}, {1, -0.2, 0}, {1, 0.4, 0}, {0, 0.15, 0}};
    assert_pairs_and_places(polyline(hairpin, 4, 0.1), 0, 1, 1);
    assert_pairs_and_places(polyline(hairpin, 4, 0.1), 50, 1, 1);
}

static void adjacent_pairs_are_one_place_only_where_they_join_up(void **state)
{
    Scene *zigzag = polyline((Vec3[]){{0, -1, 0}, {1, 1, 0}, {2, -1, 0}}, 3, 0.1), *grazing = scene_copy(zigzag);
    add_stick(zigzag, (Vec3){-1, 0, 0}, (Vec3){3, 0, 0}, 0.1);
    assert_pairs_and_places(zigzag, 0, 2, 2);
    add_stick(grazing, (Vec3){-1, 1.1, 0}, (Vec3){3, 1.1, 0}, 0.1);
    assert_pairs_and_places(grazing, 0, 2, 1);

    Scene *crossing_at_nodes = polyline((Vec3[]){{-1, 0, 0}, {0, 0, 0}, {1, 0, 0}}, 3, 0);
    add_stick(crossing_at_nodes, (Vec3){0, 1, 0}, (Vec3){0, 0, 0}, 0);
    add_segment(crossing_at_nodes, 4, add_node(crossing_at_nodes, (Vec3){0, 0, 1}, 0));
    assert_pairs_and_places(crossing_at_nodes, 0, 4, 1);
}

// Spokes from one node, or loose sticks through one point.
static Scene *burst(uint32_t count, bool loose, bool flat, double radius)
{
    Scene *scene = scene_create();
    Vec3 center = {0.3, 0.7, 0};
    add_node(scene, center, radius);
    for (uint32_t i = 0; i < count; i++) {
        double turn = flat ? PI * i / count : 2.399963 * i, z = flat ? 0 : (i + 0.5) / count;
        Vec3 way = {cos(turn) * sqrt(1 - z * z), sin(turn) * sqrt(1 - z * z), z};
        if (loose)
            add_stick(scene, vec3_sub(center, way), vec3_add(center, way), radius);
        else
            add_segment(scene, 0, add_node(scene, vec3_add(center, way), radius));
    }
    return scene;
}

static void sticks_through_one_point_are_one_place(void **state)
{
    assert_pairs_and_places(burst(40, true, false, 0.01), 0, 40 * 39 / 2, 1);
}

static void fan_has_no_contacts_and_costs_little(void **state)
{
    const uint32_t count = 20000;
    for (int variant = 0; variant < 4; variant++) {
        Scene *scene = burst(count, false, variant % 2, variant < 2 ? 0 : 0.05);
        SegmentTree segments = {0};
        HubIndex hubs;
        assert_true(segment_tree_build(&segments, scene));
        assert_true(hub_index_build(&hubs, &segments, 1e-9));
        ContactProbe probe = {.segments = &segments, .rules = {1e-9, 0.1}, .hubs = &hubs, .paths = {.scene = scene}};
        ContactList found = {0};
        for (uint32_t proxy = 0; proxy < count; proxy++)
            assert_true(contact_probe_proxy(&probe, proxy, &found));
        assert_int_equal(found.count, 0);
        assert_in_range(contact_probe_work(&probe), count, 100 * count);
        contact_probe_release(&probe);
        hub_index_release(&hubs);
        segment_tree_release(&segments);
        scene_destroy(scene);
    }
}

// Short steps that wander, pause, turn straight back and now and then branch. The last may close a ring.
static Scene *wandering_tube(Random *random, uint32_t count, double radius)
{
    Scene *scene = scene_create();
    double heading = 0, rise = 0.002 * random_below(random, 2);
    uint32_t last = add_node(scene, (Vec3){0, 0, 0}, radius), pause = 0;
    for (uint32_t i = 1; i < count; i++) {
        uint32_t event = random_below(random, 150);
        heading += event == 0 ? PI : 0.02 * random_below(random, 10) - 0.06;
        pause = event == 1 ? 20 : pause - (pause > 0);
        last = event == 2 ? random_below(random, i) : last;
        Vec3 step = vec3_scale((Vec3){0.02 * cos(heading), 0.02 * sin(heading), rise}, pause == 0);
        add_node(scene, vec3_add(scene->nodes[last].data.position, step), radius * (1.2 + sin(0.05 * i)));
        add_segment(scene, i % 3 ? last : i, i % 3 ? i : last);
        last = i;
    }
    if (random_below(random, 2) && scene_find_segment(scene, 0, last) == NO_INDEX)
        add_segment(scene, last, 0);
    return scene;
}

static void finely_sampled_tubes_hide_no_contact(void **state)
{
    Random random = {5};
    size_t seen[CONTACT_KINDS] = {0};
    for (int trial = 0; trial < 48; trial++) {
        Scene *scene = wandering_tube(&random, 160, trial % 2 ? 0.07 : 0.3);
        PairRules rules = {(double[]){0, 1e-9, 0.13}[trial % 3], trial / 6 % 2 * 0.25};
        ContactList found = {0}, expected = try_all_pairs(scene, rules);
        assert_true(contacts_find(scene, (ContactSearch){rules, .limit = SIZE_MAX}, &found, NULL));
        assert_same_contacts(&found, &expected, 0);
        for (int kind = 0; kind < CONTACT_KINDS; kind++)
            seen[kind] += found.counts[kind];
        contact_list_release(&found);
        contact_list_release(&expected);
        scene_destroy(scene);
    }
    for (int kind = 0; kind < CONTACT_KINDS; kind++)
        assert_true(seen[kind] > 100);
}

static void fine_tube_and_tree_at_one_point_cost_little(void **state)
{
    enum { COUNT = 5000 };
    static Vec3 points[COUNT];
    for (int variant = 0; variant < 4; variant++) {
        for (int i = 0; i < COUNT; i++)
            points[i] = vec3_scale((Vec3){cos(0.001 * i), sin(0.001 * i), 0.001 * i}, variant % 2);
        Scene *scene = polyline(points, COUNT, 0.2);
        for (uint32_t i = 0; variant == 2 && i < COUNT; i += 10)
            add_segment(scene, i, add_node(scene, points[i], 0.2));
        PairRules rules = {contacts_default_tolerance(scene), variant < 2 ? 0 : 0.3};
        SegmentTree segments = {0};
        ChainBounds chains;
        assert_true(segment_tree_build(&segments, scene));
        assert_true(chain_bounds_build(&chains, scene, &segments, rules));
        ContactProbe probe = {&segments, rules, .filter = chain_bounds_filter(&chains), .paths = {.scene = scene}};
        ContactList found = {0};
        for (uint32_t proxy = 0; proxy < segments.count; proxy++)
            assert_true(contact_probe_proxy(&probe, proxy, &found));
        assert_int_equal(found.count, 0);
        assert_in_range(probe.pairs, 0, 20 * COUNT);
        contact_probe_release(&probe);
        chain_bounds_release(&chains);
        segment_tree_release(&segments);
        scene_destroy(scene);
    }
}

static void truncated_list_is_the_same_for_any_number_of_threads(void **state)
{
    Random random = {3};
    Scene *scenes[] = {burst(5000, true, true, 0), random_scene(&random, 20000, 0)};
    for (int i = 0; i < 2; i++) {
        ContactSearch search = {{1e-9, 0.01}, .limit = i ? 3000 : 30000};
        ContactList expected = {0}, found = {0};
        for (int count = 1; count < 9; count += 3) {
            parallel_set_thread_count(count);
            assert_true(contacts_find(scenes[i], search, count == 1 ? &expected : &found, NULL));
            if (count > 1)
                assert_same_contacts(&found, &expected, 0);
        }
        assert_true(found.truncated && found.count == search.limit);
        contact_list_release(&found);
        contact_list_release(&expected);
        scene_destroy(scenes[i]);
    }
    parallel_set_thread_count(0);
}

static void list_is_truncated_only_when_there_are_more(void **state)
{
    Scene *scene = burst(5, true, true, 0);
    ContactList list = {0};
    for (size_t limit = 9; limit <= 10; limit++) {
        assert_true(contacts_find(scene, (ContactSearch){{1e-9, 0}, .limit = limit}, &list, NULL));
        assert_true(list.count == limit && list.truncated == (limit == 9));
    }
    contact_list_release(&list);
    scene_destroy(scene);
}

static bool stop_once_under_way(void *context, double fraction)
{
    return fraction == 0;
}

static void search_can_be_cancelled(void **state)
{
    Scene *scene = burst(1000, true, true, 0);
    ContactList list = {0};
    Error error;
    assert_false(contacts_find(scene, (ContactSearch){{1e-9, 0}, 1000000, .progress = {stop_once_under_way, NULL}},
                               &list, &error));
    assert_string_equal(error.text, "the search was cancelled");
    assert_int_equal(list.count, 0);
    scene_destroy(scene);
}

static void every_failed_allocation_is_reported(void **state)
{
    Random random = {4};
    Scene *scene = grid_scene(&random, 80, true);
    ContactSearch search = {{1e-9, 0.3}, .limit = 300};
    for (long successes = 0, left = -1; left < 0; successes++) {
        ContactList list = {0};
        ContactSiteList places = {0};
        Error error;
        allocate_fail_after(successes);
        bool ok = contacts_find(scene, search, &list, &error) &&
                  contact_sites_group(scene, &list, search.rules, &places, &error);
        left = allocate_fail_after(-1);
        assert_int_equal(ok, left >= 0);
        if (!ok)
            assert_string_equal(error.text, "out of memory");
        contact_site_list_release(&places);
        contact_list_release(&list);
    }
    scene_destroy(scene);
}

static void a_contact_is_centred_between_the_two_surfaces(void **state)
{
    for (int thick = 0; thick < 2; thick++) {
        // The surfaces are at z = 3 and z = 3.5, whichever segment comes first.
        Scene *scene = scene_create();
        for (int i = 0; i < 2; i++) {
            double radius = i == thick ? 3 : 0.5;
            uint32_t from = add_node(scene, i == thick ? (Vec3){-9, 0, 0} : (Vec3){0, -9, 4}, radius);
            add_segment(scene, from, add_node(scene, i == thick ? (Vec3){9, 0, 0} : (Vec3){0, 9, 4}, radius));
        }
        ContactList list = {0};
        assert_true(contacts_find(scene, (ContactSearch){.rules = {.tolerance = 1e-9, .clearance = 1}, .limit = 9},
                                  &list, NULL));
        assert_int_equal(list.count, 1);
        assert_near(contact_center(&list.items[0]).z, 3.25, 1e-6);
        contact_list_release(&list);
        scene_destroy(scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(search_finds_what_trying_all_pairs_does),
        cmocka_unit_test(a_lone_soma_has_the_contacts_of_its_sphere_and_other_lone_nodes_have_none),
        cmocka_unit_test(scaling_changes_no_answer),
        cmocka_unit_test(joints_and_neighbours_along_a_branch_are_not_contacts),
        cmocka_unit_test(branch_that_doubles_back_overlaps_itself),
        cmocka_unit_test(more_clearance_hides_no_collision),
        cmocka_unit_test(adjacent_pairs_are_one_place_only_where_they_join_up),
        cmocka_unit_test(sticks_through_one_point_are_one_place),
        cmocka_unit_test(fan_has_no_contacts_and_costs_little),
        cmocka_unit_test(finely_sampled_tubes_hide_no_contact),
        cmocka_unit_test(fine_tube_and_tree_at_one_point_cost_little),
        cmocka_unit_test(truncated_list_is_the_same_for_any_number_of_threads),
        cmocka_unit_test(list_is_truncated_only_when_there_are_more),
        cmocka_unit_test(search_can_be_cancelled),
        cmocka_unit_test(every_failed_allocation_is_reported),
        cmocka_unit_test(a_contact_is_centred_between_the_two_surfaces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
