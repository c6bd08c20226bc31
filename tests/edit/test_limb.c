#include "edit/pose/limb.h"
#include "scene/graph/roots.h"
#include "scene_text.h"
#include "testing.h"

static uint32_t root_id(const char *name, const char *text)
{
    Scene *scene = scene_from_text(name, text);
    uint32_t id = (uint32_t)scene->nodes[root_of_piece(scene, 1)].data.id;
    scene_destroy(scene);
    return id;
}

static void the_root_is_the_one_set_or_traced_or_thickest(void **state)
{
    assert_int_equal(root_id("a.seg", "node 1 0 0 0 1\nnode 2 1 0 0 2\nnode 3 2 0 0 2\nsegment 1 2\nsegment 2 3"), 2);
    assert_int_equal(root_id("a.swc", "1 3 0 0 0 1 -1\n2 3 1 0 0 5 1\n3 3 2 0 0 1 2\n"), 1);
    assert_int_equal(root_id("a.seg", "segmarch 2\nnode 1 0 0 0 1 root\nnode 2 1 0 0 2\nsegment 1 2"), 1);
    assert_int_equal(root_id("a.seg", "node 1 0 0 0 1 root=1\nnode 2 1 0 0 2\nsegment 1 2"), 2);
}

static void marks_are_saved_in_version_2(void **state)
{
    const char *text = "segmarch 2\nnode 1 0 0 0 1 root pinned color=102030\nnode 2 1 0 0 2 pinned\nsegment 1 2\n";
    Scene *scene = scene_from_text("a.seg", text);
    assert_string_equal(scene_to_text(scene), text);
    scene_destroy(scene);
}

static void flood(const Scene *scene, uint32_t from, uint32_t barred, IndexSet *reached)
{
    if (from != barred)
        index_set_add(reached, from);
    for (size_t i = 0; i < reached->count; i++) {
        uint32_t node = reached->members[i];
        for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
            if (scene_other_end(scene, s, node) != barred)
                index_set_add(reached, scene_other_end(scene, s, node));
    }
}

static void a_limb_is_what_comes_loose_from_the_root(void **state)
{
    size_t in_loops = 0;
    for (uint64_t seed = 1; seed <= 60; seed++) {
        Random random = {seed};
        Scene *scene = seed % 2 ? random_scene(&random, 30, 0) : random_grouped_scene(&random, 30);
        scene->nodes[random_below(&random, 30)].data.style.is_root = seed % 3 == 0;
        for (uint32_t node = 0; node < scene->node_slots; node++) {
            IndexSet piece = {0}, kept = {0};
            uint32_t root = root_of_piece(scene, node), parents = 0;
            flood(scene, node, NO_INDEX, &piece);
            flood(scene, root, node, &kept);
            Limb limb;
            assert_true(limb_find(&limb, scene, node));
            assert_int_equal(limb.nodes.count, piece.count - kept.count);
            for (size_t i = 0; i < kept.count; i++) {
                assert_false(index_set_has(&limb.nodes, kept.members[i]));
                parents += scene_find_segment(scene, node, kept.members[i]) != NO_INDEX;
            }
            assert_int_equal(limb.parents, parents);
            assert_true(node == root ? limb.parent == NO_INDEX : index_set_has(&kept, limb.parent));
            assert_int_equal(root_is_at(scene, node), node == root);
            in_loops += parents > 1;
            limb_release(&limb);
            index_set_release(&piece);
            index_set_release(&kept);
        }
        scene_destroy(scene);
    }
    assert_true(in_loops > 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_root_is_the_one_set_or_traced_or_thickest),
        cmocka_unit_test(marks_are_saved_in_version_2),
        cmocka_unit_test(a_limb_is_what_comes_loose_from_the_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
