#include "base/os/platform.h"
#include "conversion.h"

// A triangle with a tail, and a lone node.
static const char *const figure =
    "segmarch 1\nblend 0.25\nnode 1 0 0 0 0.5\nnode 2 3 0 0 0.5\nnode 3 3 4 0 1\n"
    "node 4 3 4 -2 1\nnode 9 1 1 1 0\nsegment 1 2\nsegment 2 3\nsegment 3 1\nsegment 3 4\n";

static void info_counts_and_measures(void **state)
{
    Outcome json = run_segmarch("info", scratch_write("figure.seg", figure), "--json");
    assert_status(json, 0);
    assert_string_equal(
        json.out,
        "{\"format\": \"seg\", \"nodes\": 5, \"segments\": 4, \"faces\": 0, \"pieces\": 2, \"cycles\": 1, \"tips\": 1, "
        "\"branch_points\": 1, \"lone_nodes\": 1,\n"
        " \"total_length\": 14, \"blend\": 0.25, \"radius\": {\"min\": 0, \"max\": 1},\n"
        " \"bounds\": {\"min\": [0, 0, -2], \"max\": [3, 4, 1]},\n"
        " \"up\": \"y\", \"unit\": null, \"max_root_distance\": 5,\n \"types\": [],\n \"groups\": [\n"
        "  {\"name\": \"main\", \"segments\": 4, \"faces\": 0, \"lone_nodes\": 1, \"length\": 14, \"op\": \"add\", "
        "\"blend\": 0.25, "
        "\"soft\": 0, \"finish\": \"satin\", \"color\": null, \"hidden\": false}],\n \"planes\": []}\n");
    Outcome text = run_segmarch("info", "figure.seg", "--radius", "2");
    assert_contains(text.out, "nodes          5\nsegments       4\n");
    assert_contains(text.out, "bounds in z    -2 to 1\nradius         2 to 2\n");
    assert_contains(run_segmarch("info", scratch_write("empty.seg", "segmarch 1\n"), "--json").out,
                    "\"bounds\": null,");
}

static void info_reads_standard_input_and_says_how_to_set_a_radius(void **state)
{
    Outcome outcome = run_segmarch_with((RunOptions){.input = "v 0 0 0\nv 1 0 0\nl 1 2\n"}, "info", "-");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "format         obj\n");
    assert_contains(outcome.out, "set it with --radius");
    assert_refused(run_segmarch_with((RunOptions){.input = "0,0,1,1\n0,0\n"}, "info", "-"),
                   "<stdin>:2: the row is cut off");
}

static void what_is_no_file_is_refused(void **state)
{
    assert_refused(run_segmarch("info", scratch_folder()), "this is a folder");
    assert_refused(run_segmarch("info", "absent.swc"), "absent.swc: cannot open");
    assert_refused(run_segmarch("info", scratch_write("nothing.obj", "")), "nothing.obj:1: the file is empty");
}

static void convert_takes_any_name_and_applies_the_overrides(void **state)
{
    const char *input = scratch_write("tr\xc3\xa4ger \xe6\xa2\x81.CSV", "0;0;1,5;0\n"),
               *output = scratch_path("\xc3\xa9.SEG");
    Outcome outcome = run_segmarch("convert", input, output, "--radius", "0.5", "--blend", "0.1");
    assert_status(outcome, 0);
    assert_string_equal(outcome.err, "");
    assert_string_equal(scratch_read(output, NULL),
                        "segmarch 1\nblend 0.1\nnode 1 0 0 0 0.5\nnode 2 1.5 0 0 0.5\nsegment 1 2\n");
    assert_status(run_segmarch("convert", input, output), 0);
    assert_contains(scratch_read(output, NULL), "node 1 0 0 0 0\n"); // The stand-in radius is never saved.
}

static void convert_warns_on_standard_error_and_succeeds(void **state)
{
    Outcome outcome = run_segmarch("convert", scratch_write("figure.seg", figure), "figure.swc");
    assert_status(outcome, 0);
    assert_string_equal(outcome.out, "");
    assert_contains(outcome.err, "figure.swc: SWC cannot hold a cycle");
    assert_contains(outcome.err, "figure.swc: SWC cannot hold the blend");
}

static void convert_warns_of_the_comments_that_it_drops(void **state)
{
    const char *input = scratch_write("in.seg", "segmarch 1\nnode 1 0 0 0 1 # hip\n");
    Outcome outcome = run_segmarch("convert", input, "out.swc");
    assert_status(outcome, 0);
    assert_contains(outcome.err, "# comments");
    assert_string_equal(run_segmarch("convert", input, "out.seg").err, "");
}

static void a_failed_convert_leaves_the_output_alone(void **state)
{
    const char *output = scratch_write("kept.seg", "as it was"), *good = scratch_write("figure.seg", figure);
    assert_refused(run_segmarch("convert", scratch_write("bad.swc", "1 1 0 0\n"), output), "bad.swc:1: ");
    assert_string_equal(scratch_read(output, NULL), "as it was");
    assert_refused(run_segmarch("convert", good, "figure.xyz"),
                   "must end in .seg, .swc, .obj, .csv, .tsv, .3mf, .vtk or .dxf");
    assert_int_equal(platform_status(scratch_path("figure.xyz")).kind, PATH_MISSING);
    assert_refused(run_segmarch("convert", good, "absent/figure.obj"), "absent/figure.obj: cannot write");
}

static void converting_in_place_never_destroys_what_the_scene_lacks(void **state)
{
    const char *mesh = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", *path = scratch_write("mesh.obj", mesh);
    assert_refused(run_segmarch("convert", path, "mesh.obj"), "would destroy its faces");
    assert_string_equal(scratch_read(path, NULL), mesh);
    path = scratch_write("untidy.swc", "2 3 1 0 0 1 1\r\n1 1 0 0 0 1 -1");
    assert_status(run_segmarch("convert", path, path), 0);
    assert_string_equal(scratch_read(path, NULL), "1 1 0 0 0 1 -1\n2 3 1 0 0 1 1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(info_counts_and_measures),
        cmocka_unit_test(info_reads_standard_input_and_says_how_to_set_a_radius),
        cmocka_unit_test(what_is_no_file_is_refused),
        cmocka_unit_test(convert_takes_any_name_and_applies_the_overrides),
        cmocka_unit_test(convert_warns_on_standard_error_and_succeeds),
        cmocka_unit_test(convert_warns_of_the_comments_that_it_drops),
        cmocka_unit_test(a_failed_convert_leaves_the_output_alone),
        cmocka_unit_test(converting_in_place_never_destroys_what_the_scene_lacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
