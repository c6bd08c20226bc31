// Pieces, roots and shortest paths, against brute force.
#include "testing.h"

#include "base/allocate.h"
#include "io/swc/forest.h"
#include "scene/graph/root_paths.h"
#include "scene/graph/roots.h"
#include "scene/graph/shortest_paths.h"
#include "scene_text.h"

// Several pieces with loops, and with removed nodes and segments.
static Scene *random_graph(Random *random, uint32_t count)
{
    Scene *scene = scene_create();
    for (uint32_t node = 0; node < count; node++)
        add_node(scene, random_point(random, 10), 1 + random_below(random, 4));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t a = random_below(random, count), b = random_below(random, count);
        if (a == b || scene_find_segment(scene, a, b) != NO_INDEX)
            continue;
        uint32_t segment = scene_add_segment(scene, a, b, 0, NULL);
        if (i % 8 == 0)
            scene_set_segment_alive(scene, segment, false);
    }
    for (uint32_t node = 0; node < count; node += 2)
        if (scene->nodes[node].degree == 0)
            scene_set_node_alive(scene, node, false);
    return scene;
}

static double distance_of(const Scene *scene, uint32_t a, uint32_t b)
{
    return vec3_distance(scene->nodes[a].data.position, scene->nodes[b].data.position);
}

static double *bellman_ford(const Scene *scene, uint32_t source)
{
    double *best = allocate_zeroed(scene->node_slots, sizeof *best);
    for (uint32_t node = 0; node < scene->node_slots; node++)
        best[node] = node == source ? 0 : INFINITY;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t s = 0; s < 2 * scene->segment_slots; s++) {
            uint32_t a = scene->segments[s / 2].nodes[s % 2], b = scene->segments[s / 2].nodes[1 - s % 2];
            if (scene->segments[s / 2].alive && best[a] + distance_of(scene, a, b) < best[b]) {
                best[b] = best[a] + distance_of(scene, a, b);
                changed = true;
            }
        }
    }
    return best;
}

static void pieces_are_what_paths_join_and_have_one_root(void **state)
{
    for (uint64_t seed = 1; seed <= 20; seed++) {
        Random random = {seed};
        Scene *scene = random_graph(&random, 40);
        for (uint32_t node = 0; node < 40; node++) {
            scene->nodes[node].data.style.has_type = seed % 2;
            scene->nodes[node].data.style.is_root = random_below(&random, 30) == 0;
        }
        Components components;
        RootPaths paths = {0};
        assert_true(components_find(&components, scene, NULL) && root_paths_find(&paths, scene));
        assert_int_equal(components.piece_count + scene->segment_count, scene->node_count + components.cycle_count);
        for (uint32_t node = 0; node < 40; node++) {
            if (!scene->nodes[node].alive) {
                assert_int_equal(components.piece_of[node], NO_INDEX);
                continue;
            }
            double *best = bellman_ford(scene, node);
            for (uint32_t other = 0; other < 40; other++)
                assert_int_equal(components.piece_of[other] == components.piece_of[node], best[other] < INFINITY);
            assert_int_equal(paths.roots[node], root_of_piece(scene, node));
            assert_near(paths.distances[node], best[paths.roots[node]], 1e-12);
            free(best);
        }
        root_paths_release(&paths);
        components_release(&components);
        scene_destroy(scene);
    }
}

static void a_restarted_search_meets_each_node_once_and_nearest_first(void **state)
{
    Random random = {7};
    Scene *scene = random_graph(&random, 6000); // enough for the hash table to grow, and then become an array
    PathSearch search = {.scene = scene};
    for (uint32_t source = 1; source < 40; source += 2) {
        double *best = bellman_ford(scene, source), reach = 4.0 * source, last = 0;
        path_search_restart(&search);
        path_search_add_source(&search, source, 0);
        for (PathStep step; path_search_next(&search, &step) && step.distance < reach;) {
            assert_near(step.distance, best[step.node], 1e-12);
            assert_true(step.distance >= last);
            last = step.distance;
            best[step.node] = INFINITY;
            path_search_expand(&search, step, NULL);
        }
        for (uint32_t node = 0; node < scene->node_slots; node++)
            assert_true(best[node] >= reach);
        free(best);
    }
    path_search_release(&search);
    scene_destroy(scene);
}

static void a_path_follows_segments_and_is_the_shortest(void **state)
{
    for (uint64_t seed = 1; seed <= 10; seed++) {
        Random random = {seed};
        Scene *scene = random_graph(&random, 40);
        double *best = bellman_ford(scene, 1);
        for (uint32_t to = 1; to < 40; to += 2) {
            U32List path = {0};
            double length = shortest_path_between(scene, 1, to, &path), sum = 0;
            for (size_t i = 1; i < path.count; i++) {
                assert_int_not_equal(scene_find_segment(scene, path.items[i - 1], path.items[i]), NO_INDEX);
                sum += distance_of(scene, path.items[i - 1], path.items[i]);
            }
            if (best[to] == INFINITY) {
                assert_true(length == INFINITY && path.count == 0);
            } else {
                assert_true(path.count > 0 && path.items[0] == 1 && path.items[path.count - 1] == to);
                assert_near(length, best[to], 1e-12);
                assert_near(sum, best[to], 1e-12);
            }
            free(path.items);
        }
        free(best);
        scene_destroy(scene);
    }
}

static void a_short_search_takes_no_memory_for_the_rest_of_the_scene(void **state)
{
    Scene *scene = scene_create();
    for (uint32_t node = 0; node < 50000; node++) {
        add_node(scene, (Vec3){node, 0, 0}, 1);
        if (node > 0)
            scene_add_segment(scene, node - 1, node, 0, NULL);
    }
    PathSearch search = {.scene = scene};
    path_search_add_source(&search, 20000, 0);
    for (PathStep step; path_search_next(&search, &step) && step.distance < 50;)
        path_search_expand(&search, step, NULL);
    assert_true(search.segments_followed <= 100 && search.table_size <= 256);
    path_search_release(&search);
    scene_destroy(scene);
}

static int64_t swc_root_id(const char *text)
{
    Scene *scene = scene_from_text("a.seg", text);
    Forest forest;
    assert_true(forest_build(&forest, scene));
    int64_t id = scene->nodes[forest.order[0]].data.id;
    forest_release(&forest);
    scene_destroy(scene);
    return id;
}

static void swc_hangs_from_the_root_but_a_directed_tree_keeps_its_directions(void **state)
{
    assert_int_equal(swc_root_id("segmarch 2\nnode 1 0 0 0 2\nnode 2 1 0 0 1 root\nsegment 1 2"), 2);
    assert_int_equal(swc_root_id("node 1 0 0 0 1\nnode 2 1 0 0 2\nsegment 1 2"), 1);
    assert_int_equal(swc_root_id("node 1 0 0 0 1\nnode 2 1 0 0 2\nnode 3 2 0 0 1\nsegment 1 2\nsegment 3 2"), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_are_what_paths_join_and_have_one_root),
        cmocka_unit_test(a_restarted_search_meets_each_node_once_and_nearest_first),
        cmocka_unit_test(a_path_follows_segments_and_is_the_shortest),
        cmocka_unit_test(a_short_search_takes_no_memory_for_the_rest_of_the_scene),
        cmocka_unit_test(swc_hangs_from_the_root_but_a_directed_tree_keeps_its_directions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
