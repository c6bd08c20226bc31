#include "testing.h"

#include "base/allocate.h"
#include "geom/tree.h"

enum { COUNT = 20000 };
static Box boxes[COUNT];

static Box box_of(const void *context, uint32_t item)
{
    return boxes[item];
}

static const TreeSource source = {box_of, NULL};

static void assert_walk_matches_brute_force(const Tree *tree, Box query)
{
    uint32_t expected = 0, found = 0;
    for (uint32_t i = 0; i < tree->item_count; i++)
        expected += box_overlaps(boxes[i], query);
    TreeWalk walk;
    tree_walk_start(&walk, tree, query);
    for (uint32_t item; tree_walk_next(&walk, &item);)
        found += box_overlaps(boxes[item], query);
    assert_int_equal(found, expected);
    assert_in_range(walk.visits, 1, 50 + tree->node_count / 10);
}

static void walk_finds_every_overlap_through_growth_and_moves(void **state)
{
    Random random = {2};
    for (int i = 0; i < COUNT; i++)
        boxes[i] = box_of_sphere(random_point(&random, 1), 0.02);
    Tree tree = {0};
    assert_true(tree_build(&tree, 0, source));
    for (uint32_t count = 1; count <= COUNT; count += 1 + count / 40) {
        assert_true(tree_grow(&tree, count, source));
        uint32_t moved = random_below(&random, count);
        boxes[moved] = count % 3 ? box_of_sphere(random_point(&random, 1), 0.02) : box_empty();
        tree_refit_item(&tree, moved, source);
        assert_true(tree_validate(&tree, source));
        assert_walk_matches_brute_force(&tree, box_of_sphere(random_point(&random, 1), 0.1));
    }
    boxes[0] = box_of_sphere((Vec3){9, 9, 9}, 1);
    assert_false(tree_validate(&tree, source));
    tree_refit(&tree, source);
    assert_true(tree_validate(&tree, source));
    tree_release(&tree);
}

static void depth_is_bounded_when_items_coincide_or_crowd(void **state)
{
    for (int i = 0; i < COUNT; i++)
        boxes[i] = box_of_sphere((Vec3){ldexp(1, -i), 0, 0}, 0);
    Tree tree = {0};
    assert_true(tree_build(&tree, COUNT, source));
    assert_true(tree_validate(&tree, source));
    tree_release(&tree);
}

static void a_failed_allocation_leaves_an_empty_tree(void **state)
{
    Random random = {3};
    for (int i = 0; i < 200; i++)
        boxes[i] = box_of_sphere(random_point(&random, 1), 0.02);
    int failures = 0;
    for (bool built = false; !built; failures += !built) {
        Tree tree = {0};
        allocate_fail_after(failures);
        // A build, a growth that rebuilds only the recent items, and one that rebuilds all.
        built = tree_build(&tree, 100, source) && tree_grow(&tree, 102, source) && tree_grow(&tree, 200, source);
        assert_true(built == (allocate_fail_after(-1) >= 0));
        assert_true(built ? tree_validate(&tree, source) : !tree.nodes && !tree.items && tree.item_count == 0);
        tree_release(&tree);
    }
    assert_true(failures >= 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walk_finds_every_overlap_through_growth_and_moves),
        cmocka_unit_test(depth_is_bounded_when_items_coincide_or_crowd),
        cmocka_unit_test(a_failed_allocation_leaves_an_empty_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
