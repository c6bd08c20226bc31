#include "edit/repair/prune.h"
#include "scene_text.h"
#include "testing.h"

// Also checks that pruning again does nothing, and that undo brings everything back.
static void assert_pruned(const char *name, const char *text, double length, size_t twigs, const char *outline)
{
    Scene *scene = scene_from_text(name, text);
    const char *before = scene_outline(scene);
    History history = {.scene = scene};
    assert_int_equal(edit_prune(&history, length), twigs);
    assert_string_equal(scene_outline(scene), outline);
    assert_int_equal(edit_prune(&history, length), 0);
    assert_true(history_commit(&history, (StepLabel){"Prune", NO_INDEX}, NULL));
    history_undo(&history);
    assert_string_equal(scene_outline(scene), before);
    history_release(&history);
    scene_destroy(scene);
}

static void twigs_shorter_than_the_length_go(void **state)
{
    const char *text = "1 3 0 0 0 1 -1\n2 3 10 0 0 1 1\n3 3 20 0 0 1 2\n4 3 10 1 0 1 2\n5 3 10 2 0 1 4\n";
    assert_pruned("a.swc", text, 2.5, 1, "1>2 2>3");
    assert_pruned("a.swc", text, 2, 0, "1>2 2>3 2>4 4>5");
}

static void a_branch_keeps_the_longer_of_its_last_twigs(void **state)
{
    assert_pruned("a.swc", "1 3 0 0 0 1 -1\n2 3 10 0 0 1 1\n3 3 11 0 0 1 2\n4 3 10 2 0 1 2\n", 5, 1, "1>2 2>4");
}

static void a_twig_of_twigs_goes_whole(void **state)
{
    assert_pruned("a.swc",
                  "1 3 0 0 0 1 -1\n2 3 10 0 0 1 1\n3 3 20 0 0 1 2\n4 3 10 1 0 1 2\n5 3 10 2 0 1 4\n6 3 11 1 0 1 4\n", 5,
                  2, "1>2 2>3");
}

static void roots_somata_and_loose_pieces_stay(void **state)
{
    assert_pruned("a.swc",
                  "1 3 0 0 0 1 -1\n2 3 1 0 0 1 1\n3 3 20 0 0 1 2\n4 3 1 20 0 1 2\n5 3 0 5 0 1 -1\n6 3 0 6 0 1 5\n", 5,
                  0, "1>2 2>3 2>4 5>6");
    assert_pruned("a.swc", "1 1 0 0 0 1 -1\n2 1 0 -1 0 1 1\n3 1 0 1 0 1 1\n4 3 2 0 0 1 1\n", 5, 1, "1");
}

static void without_types_any_tip_may_go(void **state)
{
    assert_pruned("a.obj", "v 0 0 0\nv 1 0 0\nv 20 0 0\nv 1 20 0\nl 1 2 3\nl 2 4\n", 5, 1, "2>3 2>4");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(twigs_shorter_than_the_length_go),
        cmocka_unit_test(a_branch_keeps_the_longer_of_its_last_twigs),
        cmocka_unit_test(a_twig_of_twigs_goes_whole),
        cmocka_unit_test(roots_somata_and_loose_pieces_stay),
        cmocka_unit_test(without_types_any_tip_may_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
