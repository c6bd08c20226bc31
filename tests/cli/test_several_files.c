// Commands that are given several files, or a choice of groups.
#include "geom/vec3.h"
#include "program.h"

#include <stdlib.h>

// Two tracings that cross at (1, 0, 0). The second also crosses itself.
static const char *const first = "# cell a\n1 1 0 0 0 0.1 -1\n2 3 2 0 0 0.1 1\n";
static const char *const second = "# cell b\n1 1 1 -1 0 0.1 -1\n2 2 1 3 0 0.1 1\n3 2 2 2 0 0.1 2\n4 4 0 2 0 0.1 3\n";

static void write_both(void)
{
    scratch_write("a.swc", first);
    scratch_write("b.swc", second);
}

static void check_reports_each_files_own_ids(void **state)
{
    write_both();
    assert_contains(run_segmarch("check", "a.swc", "b.swc").out, "b 1-2 and b 3-4 at (1, 2, 0)");
    Outcome between = run_segmarch("check", "a.swc", "b.swc", "--between");
    assert_status(between, 1);
    assert_string_equal(between.out,
                        "cross    a 1-2 and b 1-2 at (1, 0, 0)\n1 place (1 cross) from 1 pair of segments.\n");
    assert_contains(
        run_segmarch("check", "a.swc", "b.swc", "--between", "--json").out,
        "\"segments\": [[1, 2], [1, 2]], \"points\": [[1, 0, 0]], \"gap\": -0.2, \"groups\": [\"a\", \"b\"]}]}");
    assert_status(run_segmarch("check", "a.swc", "b.swc", "--group", "a"), 0);
    assert_status(run_segmarch("check", "a.swc", "b.swc", "--group=a", "--group", "b.swc", "--between"), 1);
    assert_contains(run_segmarch("check", "b.swc", "--between").err, "only one group");
    assert_status(run_segmarch("convert", "a.swc", "b.swc", "both.seg"), 0);
    assert_contains(run_segmarch("check", "both.seg", "--between").out, "a 1-2 and b 11-12");
}

static void a_group_comes_out_as_it_went_in(void **state)
{
    write_both();
    assert_status(run_segmarch("convert", "a.swc", "b.swc", "both.seg"), 0);
    assert_status(run_segmarch("convert", "both.seg", "again.swc", "--group", "b"), 0);
    assert_string_equal(scratch_read(scratch_path("again.swc"), NULL), second);
    assert_refused(run_segmarch("convert", "both.seg", "both.seg", "--group", "b"), "would destroy its other groups");
    assert_refused(run_segmarch("info", "both.seg", "--group", "nucleus"), "no group is named \"nucleus\"");
}

static void no_input_is_written_over(void **state)
{
    write_both();
    assert_refused(run_segmarch("convert", "a.swc", "b.swc", "./b.swc"), "one of the input files");
    scratch_write("last.swc", "1 1 0 0 0 1 -1\n");
    assert_refused(run_segmarch("convert", "a.swc", "b.swc", "last.swc"), "looks like one more input");
    assert_string_equal(scratch_read(scratch_path("b.swc"), NULL), second);
    scratch_write("c.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n");
    assert_refused(run_segmarch("mesh", "a.swc", "c.obj", "-o", "c.obj"), "this is the input file");
    assert_refused(run_segmarch("info", "a.swc", "absent.swc"), "absent.swc: cannot open");
    assert_contains(run_segmarch("info", "a.swc", "c.obj").out, "format         mixed\n");
}

static void a_pattern_over_several_formats_destroys_nothing(void **state)
{
    write_both();
    scratch_write("B_2.csv", "x1,y1,x2,y2\n0,0,1,1\n");
    const char *last = scratch_write("c.swc", first);
    assert_refused(run_segmarch("convert", "B_2.csv", "b.swc", "c.swc"), "looks like one more input");
    assert_refused(run_segmarch("convert", "a.swc", "B_2.csv", "c.swc"), "looks like one more input");
    assert_refused(run_segmarch("convert", "-o", "a.swc", "b.swc"), "looks like one more input");
    assert_refused(run_segmarch("repair", "-o", "a.swc", "b.swc"), "looks like one more input");
    assert_string_equal(scratch_read(scratch_path("a.swc"), NULL), first);
    assert_string_equal(scratch_read(last, NULL), first);
    assert_status(run_segmarch("convert", "c.swc", "B_2.csv", "a.swc"), 0);
}

static double volume_of(Outcome info)
{
    const char *volume = strstr(info.out, "\"volume\": ");
    assert_non_null(volume);
    return strtod(volume + strlen("\"volume\": "), NULL);
}

static void a_converted_tracing_keeps_its_round_soma_and_its_place(void **state)
{
    scratch_write("cell.swc", "# a cell\n# OFFSET 9 0 0\n1 1 0 0 0 3 -1\n2 1 0 3 0 3 1\n3 1 0 -3 0 3 1\n");
    assert_status(run_segmarch("convert", "cell.swc", "-o", "cell.vtk"), 0);
    assert_contains(run_segmarch("convert", "cell.swc", "-o", "cell.csv").err, "OFFSET");
    assert_near(volume_of(run_segmarch("info", "cell.vtk", "--volume", "--json")), 36 * PI, 1);
    assert_near(volume_of(run_segmarch("info", "cell.csv", "--volume", "--json")), 36 * PI, 1);
    scratch_write("axon.swc", "1 2 9 0 -9 0.1 -1\n2 2 9 0 9 0.1 1\n");
    assert_status(run_segmarch("check", "axon.swc", "cell.vtk", "--between"), 1);
}

// A capsule of length 10 and radius 0.12, which is the default for it, has the volume 0.4596.
static void the_default_radius_suits_what_is_shown_and_has_a_volume(void **state)
{
    scratch_write("far.dxf", "0\nSECTION\n2\nTABLES\n0\nLAYER\n2\nmain\n62\n-7\n0\nENDSEC\n0\nSECTION\n2\nENTITIES\n"
                             "0\nLINE\n8\n0\n10\n0\n20\n0\n11\n10\n21\n0\n"
                             "0\nLINE\n8\nmain\n10\n0\n20\n5\n11\n5000\n21\n5\n0\nENDSEC\n0\nEOF\n");
    scratch_write("speck.swc", "1 0 0 9 0 0.001 -1\n");
    assert_near(volume_of(run_segmarch("info", "far.dxf", "--volume", "--json")), 0.4596, 0.0046);
    assert_near(volume_of(run_segmarch("info", "far.dxf", "speck.swc", "--volume", "--json")), 0.4596, 0.0046);
}

static void info_gives_lengths_by_group_and_type(void **state)
{
    write_both();
    assert_contains(run_segmarch("info", "a.swc", "b.swc").out,
                    "furthest node  7.414213562 from its root\n"
                    "by type        axon: length 5.414213562\n"
                    "by type        basal dendrite: length 2\n"
                    "by type        apical dendrite: length 2\n"
                    "group          a: 1 segment, length 2, color e8743b\n"
                    "group          b: 3 segments, length 7.414213562, color 3f9be0\n");
}

static void flags_override_every_group(void **state)
{
    scratch_write("own.seg", "segmarch 2\nplane 0 -1 0 2\ngroup %22a blend=1 hidden=1\nnode 1 0 0 0 9\nnode 2 1 0 0 "
                             "9\nsegment 1 2 0.25 0.5\n");
    Outcome info = run_segmarch("info", "own.seg", "--json", "--blend", "0.125", "--up", "z");
    assert_contains(info.out, "\"radius\": {\"min\": 0.25, \"max\": 0.5}");
    assert_contains(info.out, "\"up\": \"z\"");
    assert_contains(info.out, "{\"name\": \"\\\"a\", \"segments\": 1, \"faces\": 0, \"lone_nodes\": 0, \"length\": 1, "
                              "\"op\": \"add\", \"blend\": 0.125,");
    assert_contains(info.out, "\"hidden\": true}],\n \"planes\": [\n  {\"normal\": [0, -1, 0], \"distance\": 2}]}\n");
    assert_contains(run_segmarch("info", "own.seg", "--json", "--group", "\"a").out, "\"hidden\": false");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(check_reports_each_files_own_ids),
        cmocka_unit_test(a_group_comes_out_as_it_went_in),
        cmocka_unit_test(no_input_is_written_over),
        cmocka_unit_test(info_gives_lengths_by_group_and_type),
        cmocka_unit_test(flags_override_every_group),
        cmocka_unit_test(a_converted_tracing_keeps_its_round_soma_and_its_place),
        cmocka_unit_test(a_pattern_over_several_formats_destroys_nothing),
        cmocka_unit_test(the_default_radius_suits_what_is_shown_and_has_a_volume),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
