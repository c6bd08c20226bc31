// Paths to the root, lengths, and the gaps between pieces.
#include "testing.h"

#include "base/allocate.h"
#include "scene/graph/gaps.h"
#include "scene/lengths.h"
#include "scene_text.h"

// A soma with a forked dendrite and an axon.
static const char neuron[] = "1 1 0 0 0 2 -1\n2 3 3 0 0 .1 1\n3 3 3 4 0 .1 2\n4 3 8 0 0 .1 2\n5 3 8 1 0 .1 4\n"
                             "6 2 -10 0 0 .1 1\n";

static void distances_orders_and_lengths_follow_the_tree(void **state)
{
    static const double distances[] = {0, 3, 7, 8, 9, 10}, orders[] = {1, 1, 2, 2, 2, 1};
    Scene *scene = scene_from_text("a.swc", neuron);
    RootPaths paths = {0};
    Lengths lengths = {0};
    assert_true(root_paths_find(&paths, scene) && lengths_find(&lengths, scene));
    for (int i = 0; i < 6; i++) {
        assert_near(paths.distances[scene_node_with_id(scene, i + 1)], distances[i], 0);
        assert_near(paths.orders[scene_node_with_id(scene, i + 1)], orders[i], 0);
    }
    assert_near(lengths.total, 23, 0);
    assert_int_equal(lengths.type_count, 2);
    assert_near(lengths.types[0].length, 10, 0);
    assert_near(lengths.types[1].length, 13, 0);
    lengths_release(&lengths);
    root_paths_release(&paths);
    scene_destroy(scene);
}

static void gaps_without_types_are_those_of_brute_force(void **state)
{
    Random random = {5};
    Scene *scene = scene_create();
    for (uint32_t i = 0; i < 900; i++) {
        add_node(scene, random_point(&random, 10), 0.1);
        if (i > 0 && random_below(&random, 6) > 0)
            add_segment(scene, i - 1, i);
    }
    RootPaths paths = {0};
    Gaps gaps = {0};
    assert_true(root_paths_find(&paths, scene) && gaps_find(&gaps, scene, &paths, (Progress){0}));
    assert_int_equal(gaps.count, scene->node_count - scene->segment_count - 1);
    for (const PieceGap *gap = gaps.items; gap < gaps.items + gaps.count; gap++) {
        double least = INFINITY;
        uint32_t root = paths.roots[gap->node];
        for (uint32_t a = 0; a < scene->node_slots; a++)
            for (uint32_t b = 0; paths.roots[a] == root && b < scene->node_slots; b++)
                if (paths.roots[b] != root)
                    least = min_of(least, vec3_distance(scene->nodes[a].data.position, scene->nodes[b].data.position));
        assert_near(gap->width, least, 0);
        assert_true(gap == gaps.items || gap[-1].width <= gap->width);
    }
    free(gaps.items);
    root_paths_release(&paths);
    scene_destroy(scene);
}

static PieceGap only_gap(const char *name, const char *text, int64_t from, int64_t to)
{
    Scene *scene = scene_from_text(name, text);
    RootPaths paths = {0};
    Gaps gaps = {0};
    assert_true(root_paths_find(&paths, scene) && gaps_find(&gaps, scene, &paths, (Progress){0}));
    assert_int_equal(gaps.count, 1);
    PieceGap gap = gaps.items[0];
    assert_int_equal(scene->nodes[gap.node].data.id, from);
    assert_int_equal(scene->nodes[gap.other].data.id, to);
    free(gaps.items);
    root_paths_release(&paths);
    scene_destroy(scene);
    return gap;
}

static void a_gap_in_a_tracing_is_not_where_a_branch_passes(void **state)
{
    // The dendrite's middle passes the other dendrite, and its tip the axon. Its root is 1 from the soma's surface.
    PieceGap gap = only_gap("a.swc",
                            "1 1 0 0 0 4 -1\n2 2 20 0 0 .1 1\n3 3 0 20 0 .1 1\n"
                            "4 3 0 -5 0 .1 -1\n5 3 .1 20 0 .1 4\n6 3 9 9 9 .1 5\n7 3 20 .1 0 .1 6\n",
                            4, 1);
    assert_near(gap.width, 1, 0);
    assert_true(gap.other_leads);
    gap = only_gap("a.swc", "1 2 0 0 0 1 -1\n2 2 5 0 0 1 1\n3 2 9 0 0 1 2\n4 3 5 2 0 1 -1\n5 3 5 9 0 1 4\n", 4, 2);
    assert_near(gap.width, 2, 0);
}

static void cut_and_hidden_groups_are_not_loose(void **state)
{
    only_gap("a.seg",
             "segmarch 2\nnode 1 0 0 0 1\nnode 2 1 0 0 1\nsegment 1 2\nnode 3 5 0 0 1\n"
             "group hole op=cut\nnode 4 4 0 0 1\ngroup spare hidden=1\nnode 5 6 0 0 1\n",
             3, 2);
}

static void running_out_of_memory_is_reported(void **state)
{
    Scene *scene = scene_from_text("a.swc", "1 1 0 0 0 1 -1\n2 3 3 0 0 1 1\n3 3 5 0 0 1 -1\n");
    for (long allowed = 0, left = -1; left < 0; allowed++) {
        RootPaths paths = {0};
        Gaps gaps = {0};
        allocate_fail_after(allowed);
        bool ok = root_paths_find(&paths, scene) && gaps_find(&gaps, scene, &paths, (Progress){0});
        left = allocate_fail_after(-1);
        assert_int_equal(ok, left >= 0);
        assert_int_equal(gaps.count, ok);
        free(gaps.items);
        root_paths_release(&paths);
    }
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distances_orders_and_lengths_follow_the_tree),
        cmocka_unit_test(gaps_without_types_are_those_of_brute_force),
        cmocka_unit_test(a_gap_in_a_tracing_is_not_where_a_branch_passes),
        cmocka_unit_test(cut_and_hidden_groups_are_not_loose),
        cmocka_unit_test(running_out_of_memory_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
