#include "base/allocate.h"
#include "conversion.h"
#include "scene/measure.h"

// From tags on one line, with a blank in place of each line's end.
static const char *drawing(const char *blocks, const char *entities)
{
    char *text = (char *)scratch_printf("0 SECTION 2 BLOCKS %s0 ENDSEC 0 SECTION 2 ENTITIES %s0 ENDSEC 0 EOF ", blocks,
                                        entities);
    for (char *blank = text; (blank = strchr(blank, ' '));)
        *blank = '\n';
    return text;
}

static const char *graph_of(const char *blocks, const char *entities)
{
    return strstr(records_of("a.dxf", drawing(blocks, entities)), "node 1 ");
}

static void any_entity_of_straight_lines_gives_the_same_graph(void **state)
{
    const char *cases[] = {
        "0 LINE 10 0 20 0 30 1 11 4 21 0 31 1 0 LINE 10 4 20 0 30 1 11 4 21 3 31 1 ",
        "0 LWPOLYLINE 90 3 38 1 10 0 20 0 10 4 20 0 10 4 20 0 10 4 20 3 ",
        "0 LWPOLYLINE 38 -1 10 0 20 0 10 -4 20 0 10 -4 20 3 210 0 220 0 230 -1 ",
        "0 POLYLINE 30 1 0 VERTEX 10 0 20 0 0 VERTEX 10 9 20 9 70 16 0 VERTEX 10 4 20 0 0 VERTEX 10 4 20 3 0 SEQEND ",
        "0 POLYLINE 70 8 0 VERTEX 10 0 20 0 30 1 0 VERTEX 10 4 20 0 30 1 0 VERTEX 10 4 20 3 30 1 0 SEQEND ",
        ("0 POLYLINE 70 64 0 VERTEX 70 192 30 1 0 VERTEX 70 192 10 4 30 1 0 VERTEX 70 192 10 4 20 3 30 1 0 VERTEX 70 "
         "128 71 1 72 2 73 -3 0 SEQEND "),
        "0 3DFACE 30 1 11 4 31 1 12 4 22 3 32 1 70 8 ",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(graph_of("", cases[i]),
                            "node 1 0 0 1 0\nnode 2 4 0 1 0\nnode 3 4 3 1 0\nsegment 1 2\nsegment 2 3\n");
        assert_string_equal(last_warnings(), "");
    }
}

static void curves_are_chords_that_close_with_the_lines_they_meet(void **state)
{
    const struct {
        const char *entities;
        uint32_t chords;
        double length, top;
    } cases[] = {{"0 CIRCLE 10 1 20 1 40 2 ", 64, 4 * PI, 3},
                 {"0 ELLIPSE 11 0 21 2 40 1 41 0 42 6.283185307179586 ", 64, 4 * PI, 2},
                 {"0 LWPOLYLINE 70 1 10 2 20 0 42 1 10 -2 20 0 ", 33, 2 * PI + 4, 2},
                 {"0 LWPOLYLINE 70 1 10 2 20 0 42 -1 10 -2 20 0 ", 33, 2 * PI + 4, 0},
                 {"0 ARC 40 2 50 300 51 60 0 LINE 10 1 20 1.732050807569 11 1 21 -1.732050807569 ", 23,
                  4 * PI / 3 + 2 * sqrt(3), sqrt(3)}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene *scene = parse_text("a.dxf", drawing("", cases[i].entities)).scene;
        assert_int_equal(scene->segment_count, cases[i].chords);
        assert_int_equal(scene->node_count, cases[i].chords);
        assert_near(scene_total_length(scene), cases[i].length, 5e-4 * cases[i].length);
        assert_near(scene_bounds(scene).high.y, cases[i].top, 1e-9);
        scene_destroy(scene);
    }
}

static void blocks_are_placed_and_layers_are_groups(void **state)
{
    const char *scene = records_of("a.dxf", scratch_read(sample_path("blocks.dxf"), NULL));
    assert_contains(scene, "note A frame\nup z\n");
    // Two columns of a bar that is doubled in length and turned upright. Its layer 0 takes the reference's.
    assert_contains(scene, "group Steel color=ff0000\n");
    assert_string_equal(
        graph_of("0 BLOCK 2 a 10 1 0 LINE 10 1 20 0 11 2 21 0 0 ENDBLK 0 BLOCK 2 b 0 INSERT 2 a 20 1 0 ENDBLK ",
                 "0 INSERT 8 L 2 B 10 5 41 2 50 90 70 2 44 2 "),
        "node 1 4 0 0 0\nnode 2 4 2 0 0\nnode 3 4 4 0 0\nsegment 1 2\nsegment 2 3\n");
}

static void what_is_left_out_is_named(void **state)
{
    LoadedScene loaded = parse_text("a.dxf", drawing("0 BLOCK 2 unused 0 SOLID 0 ENDBLK ",
                                                     "0 TEXT 0 SPLINE 0 TEXT 0 POINT 0 POINT 67 1 0 INSERT 2 gone "));
    assert_contains(last_warnings(), "a.dxf:20: entities such as TEXT, SPLINE are left out (3 lines");
    assert_contains(last_warnings(), "in paper space is left out");
    assert_contains(last_warnings(), "that the file does not define is left out");
    assert_int_equal(loaded.scene->node_count, 1);
    assert_non_null(loaded.left_behind);
    scene_destroy(loaded.scene);
}

static void broken_files_and_bombs_are_refused(void **state)
{
    const char *bar = "0 BLOCK 2 b0 0 LINE 10 0 20 0 11 1 21 0 0 ENDBLK ", *nested = bar;
    for (int i = 1; i < 40; i++)
        nested = scratch_printf("%s0 BLOCK 2 b%d 0 INSERT 2 b%d 0 INSERT 2 b%d 0 ENDBLK ", nested, i, i - 1, i - 1);
    const char *cases[][3] = {
        {nested, "0 INSERT 2 b39 ", "would pass the limit of 4,000,000"},
        {bar, "0 INSERT 2 b0 70 2000000000 71 2000000000 ", "would pass the limit of 4,000,000 segments"},
        {"0 BLOCK 2 a 0 ENDBLK ", "0 INSERT 2 a 70 30000 71 30000 ", "4,000,000 copies"},
        {"0 BLOCK 2 a 0 INSERT 2 a 0 ENDBLK ", "0 INSERT 2 a ", "contains itself"},
        {"", "0 LINE 10 0 20 nan 11 1 21 1 ", "a.dxf:16: the value of code 20 must be a finite number"},
        {"", "0 LINE 10 0 20 0 ", "a.dxf:12: the LINE lacks an end"},
        {"", "0 LINE x ", "a.dxf:13: expected a group code"},
        {"", "0 POLYLINE 0 VERTEX ", "it has no SEQEND"},
        {"", "0 SPLINE ", "the drawing has no lines"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refusal_of("a.dxf", drawing(cases[i][0], cases[i][1])), cases[i][2]);
    assert_contains(refusal_of("a.dxf", "0\nSECTION\n2\nENTITIES\n0\nPOINT\n10\n1\n"), "cut off");
}

static void a_drawing_comes_back_whole(void **state)
{
    const char *seg = "segmarch 2\nnote A frame\nup z\nnode 1 0.1 0 0 0\nnode 2 4 0 0 0\nsegment 1 2\n"
                      "group Stütze%20梁 color=ff7f00 hidden=1\nnode 3 9 9 9 0\nsegment 2 3\n";
    const char *dxf = convert_text("a.seg", seg, "a.dxf");
    assert_string_equal(last_warnings(), "");
    LoadedScene back = parse_text("a.dxf", dxf);
    assert_null(back.left_behind);
    assert_string_equal(
        serialize(back.scene, "b.seg"),
        convert_text("a.seg",
                     "segmarch 2\nnote A frame\nup z\nnode 1 0.1 0 0 0\nnode 2 4 0 0 0\nnode 3 9 9 9 0\nsegment 1 2\n"
                     "group Stütze%20梁 color=ff7f00 hidden=1\nsegment 2 3\n",
                     "c.seg"));
    scene_destroy(back.scene);
}

static void names_that_no_layer_may_have_stay_apart(void **state)
{
    const char *dxf =
        convert_text("a.seg", "segmarch 2\nup z\ngroup a/%0A0\nnode 1 0 0 0 0\ngroup A__0\nnode 2 0 0 0 0\n", "a.dxf");
    assert_contains(last_warnings(), "DXF cannot hold the exact names and colours of groups");
    assert_contains(records_of("a.dxf", dxf), "group a__0\nnode 1 0 0 0 0\ngroup A__0_2\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_entity_of_straight_lines_gives_the_same_graph),
        cmocka_unit_test(curves_are_chords_that_close_with_the_lines_they_meet),
        cmocka_unit_test(blocks_are_placed_and_layers_are_groups),
        cmocka_unit_test(what_is_left_out_is_named),
        cmocka_unit_test(broken_files_and_bombs_are_refused),
        cmocka_unit_test(a_drawing_comes_back_whole),
        cmocka_unit_test(names_that_no_layer_may_have_stay_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
