#include "program.h"

// Two crossed pairs, a T-junction, a duplicate and a miss by 0.04.
static const char truss[] = "v 0 0 0\nv 8 0 0\nv 0 3 0\nv 4 3 0\nv 8 3 0\nv 4 0 0\nv 8 3.04 0\nv 0 3 0\n"
                            "l 1 2\nl 3 4 5\nl 1 3\nl 6 4\nl 2 7\nl 1 4\nl 3 6\nl 6 5\nl 4 2\nl 8 1\n";

static void a_truss_becomes_one_piece_with_no_contacts(void **state)
{
    const char *input = scratch_write("truss.obj", truss);
    Outcome outcome = run_segmarch("repair", input, "out.seg", "--weld", "0.1", "--json");
    assert_status(outcome, 0);
    assert_string_equal(outcome.out, "{\"welded\": 2, \"split\": 5, \"dropped\": 1, \"pruned\": 0, \"loops\": 0, "
                                     "\"linked\": 0, \"kept\": 0, \"slivers\": 0, \"dropped_faces\": 0}\n");
    const char *info = run_segmarch("info", "out.seg", "--json").out;
    assert_contains(info, "\"nodes\": 8");
    assert_contains(info, "\"segments\": 15");
    assert_contains(info, "\"pieces\": 1");
    assert_status(run_segmarch("check", "out.seg", "--tolerance", "0.1"), 0);
    assert_string_equal(run_segmarch("repair", "out.seg", "out.seg", "--weld", "0.1").out, "Nothing to repair.\n");
}

static void loops_in_a_tracing_are_warned_of_and_twigs_are_pruned(void **state)
{
    const char *input = scratch_write("cell.swc", "1 1 0 0 0 1 -1\n2 3 9 0 0 1 1\n3 3 5 5 0 1 1\n4 3 5 -1 0 1 3\n");
    Outcome outcome = run_segmarch("repair", input, "-o", "out.seg", "--prune", "2");
    assert_string_equal(outcome.out, "Nothing to repair.\n");
    assert_contains(outcome.err, "(1 pair of segments); --loops joins them");
    outcome = run_segmarch("repair", input, "-o", "out.seg", "--prune", "2", "--loops");
    assert_string_equal(outcome.out, "Made 2 splits and pruned 1 twig.\n");
    assert_contains(outcome.err, "made 1 loop");
}

static void a_sliver_is_named_with_the_weld_that_avoids_it(void **state)
{
    const char *input = scratch_write("tee.csv", "0,0,8,0\n4,3,4,-0.002\n");
    assert_contains(run_segmarch("repair", input, "-o", "out.seg").err,
                    "1 sliver, up to 0.002 long; a weld distance of 0.0022");
    assert_string_equal(run_segmarch("repair", input, "-o", "out.seg", "--weld", "0.0022").err, "");
}

static void a_junction_far_from_the_origin_is_found_and_joined(void **state)
{
    const char *input = scratch_write("far.csv", "72000005.1,9100002.1,72000005.7,9100002.4\n"
                                                 "72000005.3,9100002.2,72000005.3,9100003\n");
    assert_contains(run_segmarch("check", input).out, "1 cross");
    assert_string_equal(run_segmarch("repair", input, "out.seg").out, "Made 1 split.\n");
    assert_status(run_segmarch("check", "out.seg"), 0);
}

static void an_input_that_holds_more_is_not_overwritten(void **state)
{
    const char *input = scratch_write("faces.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_refused(run_segmarch("repair", input, input), "would destroy");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_truss_becomes_one_piece_with_no_contacts),
        cmocka_unit_test(loops_in_a_tracing_are_warned_of_and_twigs_are_pruned),
        cmocka_unit_test(a_sliver_is_named_with_the_weld_that_avoids_it),
        cmocka_unit_test(a_junction_far_from_the_origin_is_found_and_joined),
        cmocka_unit_test(an_input_that_holds_more_is_not_overwritten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
