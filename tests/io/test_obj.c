#include "base/allocate.h"
#include "conversion.h"

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

static const char *segments_of(const char *obj)
{
    return strstr(records_of("a.obj", obj), "segment");
}

static void a_polyline_is_its_steps_and_a_face_its_edges_once_each(void **state)
{
    assert_string_equal(segments_of(SQUARE "l 1 2 3 4\n"), "segment 1 2\nsegment 2 3\nsegment 3 4\n");
    assert_string_equal(segments_of(SQUARE "f 1 2 3\nf 1 3 4\nl 2 1 1\n"),
                        "segment 1 2\nsegment 2 3\nsegment 3 1\nsegment 3 4\nsegment 4 1\n");
}

static void any_spelling_of_an_element_gives_the_same_edges(void **state)
{
    const char *cases[] = {SQUARE "f -4 -3 -2\nv 5 5 5",
                           SQUARE "f 1/1/1 2//2 3/-1 # a comment\n",
                           "f 1 2 3\n" SQUARE,
                           SQUARE "f 1 \\\r\n 2\\ \r\n3\r\n",
                           "# C:\\folder\\\n" SQUARE "\tl\t1 2 3 1",
                           "v 0 \\\n0 0\n\tv\t1 0 0\nv 1 1 0 # last\nl -3 -2 -1 -3\n"};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(segments_of(cases[i]), "segment 1 2\nsegment 2 3\nsegment 3 1\n");
}

static void only_used_vertices_are_nodes_and_none_are_merged(void **state)
{
    assert_string_equal(records_of("a.obj", "v 9 9 9\nv 0 0 0\nv 0 0 0 1\nv 1 2 3\nl 2 3\np 4\n"),
                        "node 2 0 0 0 0\nnode 3 0 0 0 0\nnode 4 1 2 3 0\nsegment 2 3\n");
}

static void colours_count_to_1_or_to_255(void **state)
{
    const char *expected = "node 1 0 0 0 0 color=ff8000\nnode 2 1 0 0 0 color=010000\nsegment 1 2\n";
    assert_string_equal(records_of("a.obj", "v 0 0 0 1 0.5 0\nv 1 0 0 0.004 0 0 1\nl 1 2\n"), expected);
    assert_string_equal(records_of("a.obj", "v 0 0 0 255 128 0\nv 1 0 0 1 0 0\nl 1 2\n"), expected);
}

static void a_wireframe_comes_back_byte_for_byte(void **state)
{
    const char *obj =
        "# wire\n# C:\\folder\\\n\nv 0.1 -2 3e-9 1 0.501961 0\nv 1 0 0\nv 1 0 0\nv 7 7 7\nl 2 1\nl 2 3\nl 3 1\np 4\n";
    assert_string_equal(convert_text("a.seg", convert_text("a.obj", obj, "a.seg"), "b.obj"), obj);
    assert_string_equal(last_warnings(), "");
}

static void a_very_long_line_works(void **state)
{
    enum { COUNT = 100000 };
    Text text = {0};
    for (int i = 0; i < COUNT; i++)
        text_printf(&text, "v %d 0 0\n", i);
    text_append(&text, "f");
    for (int i = 1; i <= COUNT; i++)
        text_printf(&text, " %d//%d", i, i);
    Scene *scene = parse_text("a.obj", text.bytes).scene;
    assert_int_equal(scene->segment_count, COUNT);
    scene_destroy(scene);
    text_release(&text);
}

static void what_the_scene_lacks_is_named(void **state)
{
    const char *cases[][2] = {{SQUARE "l 1 2 3 4\n", "nothing"},
                              {"o thing\n" SQUARE "f 1 2 3 4\n", "faces"},
                              {SQUARE "l 1 2 3\n", "unused vertices"},
                              {"o thing\n" SQUARE "l 1 2 3 4\n", "names, materials or other OBJ statements"},
                              {SQUARE "l 1 2 3 4\n# the end\n", "comments"},
                              {"v 0 0 0 0.5 0 0\np 1\n", "colours finer than 8 bits"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        LoadedScene loaded = parse_text("a.obj", cases[i][0]);
        assert_string_equal(loaded.left_behind ? loaded.left_behind : "nothing", cases[i][1]);
        scene_destroy(loaded.scene);
    }
    records_of("a.obj", SQUARE "l 1 2\ncurv 0 1 1 2 3 4\nsparkle on\n");
    assert_contains(last_warnings(), "a.obj:6: free-form curves and surfaces are left out");
    assert_contains(last_warnings(), "a.obj:7: an unknown statement is ignored");
}

static void what_is_dropped_is_counted(void **state)
{
    assert_string_equal(segments_of(SQUARE "l 1 2\nl 2 1\nl 1 2 3\n"), "segment 1 2\nsegment 2 3\n");
    assert_string_equal(last_warnings(), "a.obj:6: a segment of a line that comes again is taken once (2 repeats)\n"
                                         "a.obj: 1 vertex that no line, face or point uses is left out\n");
}

static void other_programs_lines_are_understood(void **state)
{
    const char *cases[][2] = {
        {"l 1 2 3 4\nt crease 2/1/0 0 1 2.5\n", "a.obj:6: an unknown statement is ignored (1 line)\n"},
        {"l 1 2 3\nf 3 4\nf 1\n", "a.obj:6: a face or a line with too few vertices is read as a point or a line (2 "
                                  "lines, of which this is the first)\n"},
        {"cstype rat bspline\ndeg 1\ncurv 0 3 1 2 3 4\nparm u 0 0 1 2 3 3\nend\n", ""},
        {"cstype bspline\ndeg 1\ncurv 0 2 1 2 3 4\nparm u 0 0 1 2 3 3\nend\n",
         "a.obj:8: the curve's range leaves out part of it, but it is read whole (1 line)\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(segments_of(scratch_printf(SQUARE "%s", cases[i][0])),
                            "segment 1 2\nsegment 2 3\nsegment 3 4\n");
        assert_string_equal(last_warnings(), cases[i][1]);
    }
    assert_contains(refusal_of("a.obj", SQUARE "cstype bspline\ndeg 3\ncurv 0 1 1 2 3 4\n"), "only free-form curves");
}

static void writing_warns_of_what_is_lost(void **state)
{
    convert_text("a.seg", "segmarch 1\nblend 1\nnode 5 0 0 0 1 type=3 color=ffffff\n", "a.obj");
    assert_string_equal(last_warnings(),
                        "a.obj: OBJ cannot hold radii, types, ids or the blend; .seg keeps everything\n");
}

static void a_broken_file_is_refused_on_its_line(void **state)
{
    const char *cases[][2] = {
        {"l 1 5", "vertex 5 is missing: the file has 4"},
        {"l 1 9223372036854775807", "vertex 9223372036854775807 is missing"},
        {"l 1 -5", "vertex -5 is missing: only 4 come before this line"},
        {"l 0 1", "a vertex index is a whole number other than 0"},
        {"l 1 2/x", "a vertex index is a whole number other than 0"},
        {"l 2 1,000", "a vertex index is a whole number other than 0, got \"1,000\""},
        {"l 1", "a line needs at least 2 vertices, and this has 1"},
        {"f 1 2", "a face needs at least 3 vertices, and this has 2"},
        {"f 1 2 3 \\\n", "the file is cut off"},
        {"v 1 2", "a vertex is x y z"},
        {"v 1 2 3 1 0", "a vertex is x y z"},
        {"v 1 2 nan", "z must be a finite number"},
        {"v 1 2 3 inf 0 0", "colour must be a finite number"},
        {"V 1 2 3", "\"V\" is not an OBJ statement"},
        {"3 4", "\"3\" is not an OBJ statement"},
        {"vn 0 0 1", "the file has no lines (l), faces (f) or points (p)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refusal_of("a.obj", scratch_printf(SQUARE "%s", cases[i][0])),
                        scratch_printf("a.obj:5: %s", cases[i][1]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_polyline_is_its_steps_and_a_face_its_edges_once_each),
        cmocka_unit_test(any_spelling_of_an_element_gives_the_same_edges),
        cmocka_unit_test(only_used_vertices_are_nodes_and_none_are_merged),
        cmocka_unit_test(colours_count_to_1_or_to_255),
        cmocka_unit_test(a_wireframe_comes_back_byte_for_byte),
        cmocka_unit_test(a_very_long_line_works),
        cmocka_unit_test(what_the_scene_lacks_is_named),
        cmocka_unit_test(writing_warns_of_what_is_lost),
        cmocka_unit_test(a_broken_file_is_refused_on_its_line),
        cmocka_unit_test(what_is_dropped_is_counted),
        cmocka_unit_test(other_programs_lines_are_understood),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
