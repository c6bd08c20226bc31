#include "program.h"

#include "png_reader.h"
#include "render/markers/markers.h"

static const char *const EXAMPLE = SOURCE_FOLDER "/assets/crossing.seg";

// Each node is "x y z radius".
static const char *two_segments(const char *a, const char *b, const char *c, const char *d)
{
    return scratch_write("two.seg", scratch_printf("segmarch 1\nnode 1 %s\nnode 2 %s\nnode 30 %s\nnode 4 %s\n"
                                                   "segment 1 2\nsegment 30 4\n",
                                                   a, b, c, d));
}

static void json_gives_the_crossing(void **state)
{
    Outcome outcome = run_segmarch("check", two_segments("0 0 0 .1", "1 1 0 .1", "0 1 0 .1", "1 0 0 .1"), "--json");
    assert_status(outcome, 1);
    assert_string_equal(
        outcome.out,
        "{\"counts\": {\"overlap\": 0, \"cross\": 1, \"collide\": 0, \"near\": 0}, \"truncated\": false,\n "
        "\"contacts\": [\n"
        "  {\"kind\": \"cross\", \"segments\": [[1, 2], [30, 4]], \"points\": [[0.5, 0.5, 0]], \"gap\": -0.2}]}\n");
}

static void overlap_has_its_two_ends(void **state)
{
    const char *path = two_segments("0 0 0 0", "2 0 0 0", "3 0 0 0", "1 0 0 0");
    assert_contains(run_segmarch("check", path, "--json").out, "\"points\": [[1, 0, 0], [2, 0, 0]], \"gap\": 0}");
    assert_string_equal(run_segmarch("check", path).out, "overlap  1-2 and 30-4 from (1, 0, 0) to (2, 0, 0)\n"
                                                         "1 place (1 overlap) from 1 pair of segments.\n");
}

static void scene_with_no_radii_gets_no_default_radius(void **state)
{
    const char *path = two_segments("0 0 0 0", "2 0 0 0", "1 -1 0.001 0", "1 1 0.001 0");
    Outcome outcome = run_segmarch("check", path);
    assert_status(outcome, 0);
    assert_string_equal(outcome.out, "No contacts.\n");
    assert_contains(run_segmarch("check", path, "--json").out, "\"contacts\": []}");
    assert_contains(run_segmarch("check", path, "--radius", "0.1").out,
                    "collide  1-2 and 30-4 at (1, 0, 0.0005), gap -0.199");
}

static void clearance_and_tolerance_widen_the_search(void **state)
{
    const char *path = two_segments("0 0 0 0", "2 0 0 0", "1 1 0 0", "1 3 0 0");
    assert_status(run_segmarch("check", path, "--clearance", "1"), 0);
    assert_contains(run_segmarch("check", path, "--clearance", "1.5", "--json").out,
                    "\"near\", \"segments\": [[1, 2], [30, 4]], \"points\": [[1, 0, 0], [1, 1, 0]], \"gap\": 1}");
    assert_contains(run_segmarch("check", path, "--tolerance", "1").out, "cross ");
    assert_refused(run_segmarch("check", path, "--tolerance", "-1"), "--tolerance");
    assert_refused(run_segmarch("check", "missing.seg"), "missing.seg");
}

static void tolerance_of_zero_is_exact(void **state)
{
    const char *path = two_segments("0 0 0 0", "2 0 0 0", "1 5e-324 0 0", "1 3 0 0");
    assert_status(run_segmarch("check", path), 1);
    assert_status(run_segmarch("check", path, "--tolerance", "0"), 0);
}

static void limit_truncates_and_says_so(void **state)
{
    const char *path =
        scratch_write("star.obj", "v -1 0 0\nv 1 0 0\nv 0 -1 0\nv 0 1 0\nv 0 0 -1\nv 0 0 1\nl 1 2\nl 3 4\nl 5 6\n");
    Outcome outcome = run_segmarch("check", path, "--limit", "2", "--json");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "\"cross\": 2, \"collide\": 0, \"near\": 0}, \"truncated\": true");
    assert_contains(outcome.err, "limit of 2 contacts");
    assert_contains(run_segmarch("check", path).out, "at (0, 0, 0), with 2 more pairs\n1 place (1 cross) from 3 pairs");
}

static void real_neuron_has_few_places(void **state)
{
    Outcome outcome = run_segmarch("check", real_data_path("swc/allen_v1_interneuron.swc"));
    assert_status(outcome, 1);
    assert_contains(outcome.out, "3 places (3 collide) from 7 pairs");
}

static void render_marks_the_example_only_when_asked(void **state)
{
    for (int asked = 0; asked < 2; asked++) {
        assert_status(run_segmarch("render", EXAMPLE, "-o", "out.png", "--size", "64x48", "--renderer", "cpu",
                                   "--samples", "1", asked ? "--contacts" : NULL),
                      0);
        const uint8_t *middle = &picture_read_png(scratch_path("out.png")).rgba[(size_t)4 * (24 * 64 + 32)];
        assert_int_equal((uint32_t)(middle[0] << 16 | middle[1] << 8 | middle[2]) == marker_color(CONTACT_CROSS),
                         asked);
    }
}

static void an_axon_through_a_lone_soma_is_found(void **state)
{
    const char *axon = scratch_write("axon.swc", "1 2 -5 -50 0 0.5 -1\n2 2 -5 50 0 0.5 1\n");
    const char *const somata[] = {"7 1 0 0 0 10 -1\n", "7 1 0 0 0 10 -1\n8 1 0 10 0 10 7\n9 1 0 -10 0 10 7\n"};
    for (int i = 0; i < 2; i++) {
        Outcome outcome = run_segmarch("check", scratch_write("soma.swc", somata[i]), axon, "--between", "--json");
        assert_status(outcome, 1);
        assert_contains(outcome.out, "[[1, 2], [7, 7]], \"points\": [[-5, 0, 0], [0, 0, 0]], \"gap\": -5.5");
    }
    assert_status(run_segmarch("check", scratch_write("eye.swc", "7 3 0 0 0 10 -1\n"), axon), 0);
}

static void the_table_has_a_row_for_each_place_and_keeps_names_as_text(void **state)
{
    const char *path =
        scratch_write("pair.seg", "segmarch 2\ngroup %3Dsum(\"a\",1)\nnode 1 0 4 0 1 type=1\n"
                                  "node 2 0 0 0 1 type=2\nnode 3 8 0 0 1 type=2\nsegment 1 2\nsegment 2 3\n"
                                  "group b\nnode 4 6 -2 1 1\nnode 5 6 6 1 1\nsegment 4 5\n");
    Outcome outcome = run_segmarch("check", path, "--csv");
    assert_status(outcome, 1);
    assert_string_equal(
        outcome.out,
        "kind,x,y,z,gap,pairs,group1,parent1,child1,type1,distance1,group2,parent2,child2,type2,distance2\n"
        "collide,6,0,0.5,-1,1,\"'=sum(\"\"a\"\",1)\",2,3,2,10,\"b\",4,5,,2\n");
    assert_refused(run_segmarch("check", path, "--csv", "--json"), "--csv");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_gives_the_crossing),
        cmocka_unit_test(an_axon_through_a_lone_soma_is_found),
        cmocka_unit_test(the_table_has_a_row_for_each_place_and_keeps_names_as_text),
        cmocka_unit_test(overlap_has_its_two_ends),
        cmocka_unit_test(scene_with_no_radii_gets_no_default_radius),
        cmocka_unit_test(clearance_and_tolerance_widen_the_search),
        cmocka_unit_test(tolerance_of_zero_is_exact),
        cmocka_unit_test(limit_truncates_and_says_so),
        cmocka_unit_test(real_neuron_has_few_places),
        cmocka_unit_test(render_marks_the_example_only_when_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
