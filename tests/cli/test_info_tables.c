// segmarch info's volumes, its unit, and its row for each file.
#include "program.h"

#include <stdlib.h>

static int write_files(void **state)
{
    scratch_write("soma.swc", "1 1 0 0 0 10 -1\n2 1 0 -10 0 10 1\n3 1 0 10 0 10 1\n");
    scratch_write("=bar.csv", "x1 (mm),y1,x2,y2,r\n0,0,100,0,1\n");
    scratch_write("nodes.csv", "id,x,y\n1,0,0\n2,3,4\n");
    scratch_write("edges.csv", "from,to\n1,2\n");
    return 0;
}

// The number after the last of these words.
static double last_number(const char *text, const char *words)
{
    assert_contains(text, words);
    while (strstr(text, words))
        text = strstr(text, words) + strlen(words);
    return strtod(text, NULL);
}

static void a_three_point_soma_has_the_volume_of_one_sphere(void **state)
{
    Outcome outcome = run_segmarch("info", "soma.swc", "--volume");
    assert_near(last_number(outcome.out, "volume "), 4189, 42);
    assert_near(last_number(outcome.out, "area "), 1257, 12);
    assert_null(strstr(run_segmarch("info", "soma.swc", "--json").out, "volume"));
}

static void each_group_has_its_own_volume(void **state)
{
    Outcome outcome = run_segmarch("info", "soma.swc", "./=bar.csv", "--volume", "--json");
    assert_near(last_number(outcome.out, "\"volume\": "), 318.3, 3);
    assert_near(last_number(outcome.out, "\"area\": "), 640.9, 6);
}

static void the_unit_is_shown_if_it_is_known(void **state)
{
    assert_contains(run_segmarch("info", "=bar.csv").out, "unit           mm\n");
    assert_contains(run_segmarch("info", "=bar.csv", "--json").out, "\"unit\": \"mm\"");
    assert_contains(run_segmarch("info", "soma.swc", "--json").out, "\"unit\": null");
}

static void each_file_gets_a_row_though_one_fails(void **state)
{
    Outcome outcome = run_segmarch("info", "--each", "=bar.csv", "absent.swc", "nodes.csv", "edges.csv");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "absent.swc");
    assert_string_equal(outcome.out, "file\tunit\tnodes\tsegments\tpieces\tcycles\ttips\tbranch_points\tlone_nodes\t"
                                     "total_length\tmax_root_distance\tfaces\n"
                                     "\"'=bar.csv\"\tmm\t2\t1\t1\t0\t2\t0\t0\t100\t100\t0\n"
                                     "nodes.csv\t\t2\t1\t1\t0\t2\t0\t0\t5\t5\t0\n");
    outcome = run_segmarch("info", "--each", "--json", "--volume", "soma.swc", "=bar.csv");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "[\n{\"file\": \"soma.swc\", \"format\": \"swc\"");
    assert_contains(outcome.out, "},\n{\"file\": \"=bar.csv\"");
    assert_near(last_number(outcome.out, "\"volume\": "), 318.3, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_three_point_soma_has_the_volume_of_one_sphere),
        cmocka_unit_test(each_group_has_its_own_volume),
        cmocka_unit_test(the_unit_is_shown_if_it_is_known),
        cmocka_unit_test(each_file_gets_a_row_though_one_fails),
    };
    return cmocka_run_group_tests(tests, write_files, NULL);
}
