#include "base/allocate.h"
#include "conversion.h"
#include "scene/measure.h"

// From tags on one line, with a blank in place of each line's end.
static const char *lines_of(const char *tags)
{
    char *text = (char *)scratch_printf("%s", tags);
    for (char *blank = text; (blank = strchr(blank, ' '));)
        *blank = '\n';
    return text;
}

// `entities` may go on into further sections.
static const char *drawing(const char *blocks, const char *entities)
{
    return lines_of(
        scratch_printf("0 SECTION 2 BLOCKS %s0 ENDSEC 0 SECTION 2 ENTITIES %s0 ENDSEC 0 EOF ", blocks, entities));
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
        ("0 POLYLINE 70 64 0 VERTEX 70 128 71 1 72 2 73 -3 0 VERTEX 70 192 30 1 0 VERTEX 70 192 10 4 30 1 0 VERTEX 70 "
         "192 10 4 20 3 30 1 0 SEQEND "),
        "0 SPLINE 71 1 40 0 40 0 40 1 40 5 40 5 10 0 20 0 30 1 10 4 20 0 30 1 10 4 20 3 30 1 ",
        "0 MESH 92 3 10 0 20 0 30 1 10 4 20 0 30 1 10 4 20 3 30 1 93 0 94 2 90 0 90 1 90 1 90 2 95 0 90 0 ",
        "0 LINE 10 0 20 0 30 1 11 4 21 0 31 1 0 ENDSEC 0 SECTION 2 ENTITIES  0 LINE 10 4 20 0  30 1 11 4 21 3 31 1 ",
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
                 {"0 ELLIPSE 11 0 21 2 40 1 41 0 42 6.28319 ", 64, 4 * PI, 2},
                 {"0 ELLIPSE 11 0 21 2 40 1 41 0 42 6.283 ", 64, 4 * PI, 2},
                 {"0 ELLIPSE 11 2 40 1 41 0 42 3.14159 0 LINE 10 2 20 0 11 -2 21 0 ", 33, 2 * PI + 4, 2},
                 {"0 ARC 40 2 50 -180 51 180 0 ARC 40 5 50 30 51 30 ", 64, 4 * PI, 2},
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
    LoadedScene loaded = parse_text("a.dxf", drawing("0 BLOCK 2 unused 0 SOLID 0 ENDBLK 0 BLOCK 2 site 70 4 1 site.dwg "
                                                     "0 ENDBLK 0 BLOCK 0 ENDBLK 0 BLOCK 0 ENDBLK ",
                                                     "0 TEXT 0 SPLINE 0 TEXT 0 HATCH 0 RAY 0 MTEXT 0 REGION 0 POINT 0 "
                                                     "POINT 67 1 0 INSERT 2 gone 0 INSERT 2 site 0 MESH 91 2 "));
    assert_contains(last_warnings(),
                    "a.dxf:38: these entities are left out: 2 TEXT, 1 HATCH, 1 RAY, 1 MTEXT, 1 REGION\n");
    assert_contains(last_warnings(), "malformed or have no length are left out: 1 SPLINE\n");
    assert_contains(last_warnings(), "in paper space is left out: 1 POINT\n");
    assert_contains(last_warnings(), "only the control edges are read: 1 MESH\n");
    assert_contains(last_warnings(), "bind them in the CAD program: site.dwg\n");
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
        {"", "0 SPLINE 71 2000000000 10 0 20 0 10 1 20 1 ", "the drawing has no lines"},
        {"", "0 SPLINE 71 1 40 0 40 2 40 1 40 3 10 0 20 0 10 1 20 1 ", "the drawing has no lines"},
        {"", "0 MESH 10 0 20 0 93 3 90 2 90 0 90 7 ", "vertex 7 is missing"},
        {"", "0 MESH 10 0 20 0 93 3 90 2000000000 90 0 ", "a face of the MESH is cut off"},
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

static void layers_have_names_of_release_12_and_groups_keep_theirs(void **state)
{
    const char *cases[][2] = {{"0", "0"},
                              {"a/b", "a_b"},
                              {"A_B", "A_B_3"},
                              {"main", "0_4"},
                              {"left_wing_(outer)_of_the_aircraft_rev.2", "left_wing__outer__of_the_aircra"},
                              {"left_wing_(outer)_of_the_aircraft_rev.3", "left_wing__outer__of_the_airc_6"},
                              {"梁🙂\\U+0041%20", "\\U+6881__U_0041_"}};
    const char *seg = "segmarch 2\n";
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        seg = scratch_printf("%sgroup %s\nnode %zu %zu 0 0 0\n", seg, cases[i][0], i + 1, i);
    const char *dxf = convert_text("a.seg", seg, "a.dxf");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(dxf, scratch_printf("POINT\n8\n%s\n10\n%zu\n", cases[i][1], i));
    assert_string_equal(records_of("a.dxf", dxf), records_of("a.seg", seg));
    convert_text("a.seg", scratch_printf("segmarch 2\ngroup %0300d\nnode 1 0 0 0 0\n", 1), "a.dxf");
    assert_contains(last_warnings(), "DXF cannot hold the exact names and colours of groups");
}

static Scene *scene_of(const char *blocks, const char *entities)
{
    return parse_text("a.dxf", drawing(blocks, entities)).scene;
}

static void assert_counts_and_length(Scene *scene, uint32_t nodes, uint32_t segments, double length)
{
    assert_int_equal(scene->node_count, nodes);
    assert_int_equal(scene->segment_count, segments);
    assert_near(scene_total_length(scene), length, 1e-9);
    scene_destroy(scene);
}

static void a_rational_spline_is_its_circle(void **state)
{
    const char *spline = "0 SPLINE 70 5 71 2 40 0 40 0 40 0 40 1 40 1 40 2 40 2 40 3 40 3 40 4 40 4 40 4 ";
    const int x[] = {2, 2, 0, -2, -2, -2, 0, 2};
    for (int i = 0; i < 9; i++)
        spline = scratch_printf("%s10 %d 20 %d 41 %.17g ", spline, x[i % 8], x[(i + 6) % 8], i % 2 ? sqrt(0.5) : 1);
    Scene *scene = scene_of("", spline);
    assert_int_equal(scene->node_count, scene->segment_count);
    assert_in_range(scene->segment_count, 64, 128);
    for (uint32_t node = 0; node < scene->node_slots; node++)
        assert_near(vec3_length(scene->nodes[node].data.position), 2, 1e-12);
    assert_near(scene_total_length(scene), 4 * PI, 4.1e-4 * 4 * PI);
    scene_destroy(scene);
}

static void splines_have_their_lengths_and_loops_close(void **state)
{
    const char *square = "10 1 20 1 10 -1 20 1 10 -1 20 -1 10 1 20 -1 ", *ring = "";
    const double parabolas = 4 + 2 * sqrt(2) * asinh(1); // each from the middle of one side to that of the next
    for (int i = 0; i < 24; i++)
        ring = scratch_printf("%s11 %.17g 21 %.17g ", ring, cos(i * i * PI / 288), sin(i * i * PI / 288));
    const struct {
        const char *entities;
        double length;
        uint32_t open_ends;
    } cases[] = {
        {"0 SPLINE 71 3 10 0 20 0 10 0 20 10 10 10 20 10 10 10 20 0 ", 20, 2},
        {"0 HELIX 71 3 10 0 20 0 10 0 20 10 10 10 20 10 10 10 20 0 100 AcDbHelix 10 5 20 5 40 1 41 3 ", 20, 2},
        {"0 SPLINE 71 3 10 0 20 0 10 1 20 1 10 0 20 1 10 1 20 0 ", 2 * sqrt(2) - 1, 2}, // with a cusp
        {scratch_printf("0 SPLINE 70 1 71 2 %s", square), parabolas, 0},
        {scratch_printf("0 SPLINE 70 3 71 2 40 0 40 2 40 4 40 6 40 8 %s", square), parabolas, 0},
        {scratch_printf(
             "0 SPLINE 70 3 71 2 40 0 40 .1 40 .2 40 .3 40 .4 40 .5 40 .6 40 .7 40 .8 %s10 1 20 1 10 -1 20 1 ", square),
         parabolas, 0},
        {"0 SPLINE 11 0 21 0 11 3 21 4 11 3 21 4 11 9 21 12 ", 15, 2},
        {"0 SPLINE 12 0 22 1 13 0 23 -1 11 0 21 0 11 30 21 0 ", 36.6383, 2}, // by Simpson's rule
        {scratch_printf("0 SPLINE 70 1 %s", ring), 2 * PI, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene *scene = scene_of("", cases[i].entities);
        assert_near(scene_total_length(scene), cases[i].length, 5e-4 * cases[i].length);
        assert_int_equal(2 * (scene->node_count - scene->segment_count), cases[i].open_ends);
        scene_destroy(scene);
    }
    // A natural spline through (0, 0), (4, 3) and (8, 0) has y = 3 (3 u - u³) / 2 at x = 4 u.
    assert_contains(graph_of("", "0 SPLINE 11 0 21 0 11 4 21 3 11 8 21 0 "), " 4 3 0 0\n");
    Scene *scene = scene_of("", "0 SPLINE 11 0 21 0 11 4 21 3 11 8 21 0 ");
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        Vec3 p = scene->nodes[node].data.position;
        double u = min_of(p.x, 8 - p.x) / 4;
        assert_near(p.y, 1.5 * (3 * u - u * u * u), 1e-9);
    }
    scene_destroy(scene);
}

static void a_thickness_gives_the_edges_of_walls(void **state)
{
    assert_counts_and_length(scene_of("", "0 POINT 39 3 210 1 220 0 230 0 0 LINE 10 3 20 0 11 3 21 4 "), 3, 2, 7);
    assert_counts_and_length(scene_of("", "0 LINE 39 -2 10 0 20 0 11 3 21 0 0 LINE 39 -2 10 3 20 0 11 3 21 4 "), 6, 7,
                             20);
    assert_counts_and_length(scene_of("", "0 LWPOLYLINE 39 2 70 1 10 0 20 0 10 3 20 0 10 3 20 4 "), 6, 9, 30);
    assert_counts_and_length(scene_of("", "0 CIRCLE 39 2 40 1 "), 128, 129, 2 + 256 * sin(PI / 64));
}

static void a_frozen_layer_hides_all_of_a_block_and_one_that_is_off_does_not(void **state)
{
    const char *blocks = "0 LAYER 2 frozen 70 1 0 LAYER 2 off 62 -7 0 BLOCK 2 a 0 POINT 8 own 0 ENDBLK "
                         "0 BLOCK 2 b 0 INSERT 8 other 2 a 0 ENDBLK ";
    assert_contains(records_of("a.dxf", drawing(blocks, "0 INSERT 8 frozen 2 b 0 INSERT 8 off 2 b 10 1 ")),
                    "group frozen hidden=1\nnode 1 0 0 0 0\ngroup own\nnode 2 1 0 0 0\n");
}

// The entities, and a clip for those with the extension dictionary A.
static const char *clipped(const char *entities, const char *filter)
{
    return scratch_printf("%s0 ENDSEC 0 SECTION 2 OBJECTS 0 DICTIONARY 5 A 3 ACAD_FILTER 360 B 0 DICTIONARY 5 B 3 "
                          "SPATIAL 350 C 0 SPATIAL_FILTER 5 C %s",
                          entities, filter);
}

static void a_clip_keeps_what_is_inside_its_boundary(void **state)
{
    const char *blocks = "0 BLOCK 2 a 10 1 0 LINE 10 0 20 0 11 10 21 0 31 10 0 POINT 10 9 20 9 0 ENDBLK "
                         "0 BLOCK 2 b 0 INSERT 2 a 10 1 360 A 0 ENDBLK 0 BLOCK 2 c 0 INSERT 2 b 10 2 0 ENDBLK ";
    const char *insert = "0 INSERT 2 a 360 A 20 7 50 30 ";
    const struct {
        const char *entities, *filter;
        uint32_t nodes, segments;
        double run; // along the block's X
    } cases[] = {
        {insert, "10 2 20 -1 10 5 20 1 ", 2, 1, 3},
        {insert, "10 2 20 0 10 9 20 9 ", 3, 1, 7}, // Both lie on the boundary.
        {insert, "10 2 20 -1 10 5 20 1 71 0 ", 3, 1, 10},
        {insert, "10 2 20 -1 10 8 20 1 72 1 40 6 73 1 41 5 ", 2, 1, 1},
        {insert, "10 1 20 -1 10 3 20 -1 10 3 20 1 10 6 20 1 10 6 20 -1 10 7 20 -1 10 7 20 2 10 1 20 2 ", 4, 2, 3},
        // It was drawn in the world, when the block was twice its size and lay at x = 100.
        {insert,
         "10 104 20 -1 10 110 20 1 40 .5 40 0 40 0 40 -50 40 0 40 .5 40 0 40 0 40 0 40 0 40 .5 40 0 "
         "40 1 40 0 40 0 40 0 40 0 40 1 40 0 40 0 40 0 40 0 40 1 40 0 ",
         2, 1, 3},
        {"0 INSERT 2 c 360 A ", "10 2 20 -1 10 5 20 1 ", 2, 1, 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_counts_and_length(scene_of(blocks, clipped(cases[i].entities, cases[i].filter)), cases[i].nodes,
                                 cases[i].segments, sqrt(2) * cases[i].run);
    const char *comb = "";
    for (int i = 0; i < 400; i++)
        comb = scratch_printf("%s10 %g 20 %d ", comb, i / 40.0, i % 2 ? 1 : -1);
    assert_contains(refusal_of("a.dxf", drawing(blocks, clipped("0 INSERT 2 a 360 A 70 1000 71 1000 ", comb))),
                    "the limit of work");
}

static void a_binary_drawing_is_read_as_its_text_is(void **state)
{
    const char *expected = records_of("a.dxf", scratch_read(sample_path("curves.dxf"), NULL));
    assert_contains(expected, "unit in\n");
    assert_contains(expected, "group 梁\n");
    const char *names[] = {"curves_binary.dxf", "curves_binary_12.dxf"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        size_t size;
        const char *bytes = scratch_read(sample_path(names[i]), &size);
        LoadedScene loaded = scene_parse("drawing", bytes, size, (Warnings){0}, NULL);
        assert_string_equal(strchr(serialize(loaded.scene, "a.seg"), '\n') + 1, expected);
        scene_destroy(loaded.scene);
        assert_contains(refusal_of_bytes("a.dxf", bytes, size - 20), "cut off");
    }
}

static void names_are_read_in_the_code_page_and_unescaped(void **state)
{
    const char *cases[][3] = {{"ANSI_1250", "S\xb3up", "Słup"},
                              {"ANSI_936", "\xc1\xba", "梁"},
                              {"ANSI_936", "\xcd\xbc", "图"}, // valid UTF-8 too
                              {"ANSI_1252", "\\M+5C1BA\\M+182A0\\M+2A440\\M+3B0A1\\U+00e9", "梁あ一가é"},
                              {"ANSI_1252", "\\M+9C1BA", "\\M+9C1BA"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *tags = scratch_printf(
            " 0 SECTION 2 HEADER  9 $DWGCODEPAGE 3 %s 0 ENDSEC 0 SECTION 2 ENTITIES 0 POINT 8 %s 0 ENDSEC ",
            cases[i][0], cases[i][1]);
        assert_contains(records_of("a.dxf", lines_of(tags)), scratch_printf("group %s\n", cases[i][2]));
        assert_string_equal(last_warnings(), "");
    }
}

static void the_unit_the_up_axis_and_the_pieces_come_back(void **state)
{
    const char *dxf = convert_text("a.seg",
                                   "segmarch 3\nunit in\nnode 1 0 0 0 0\nnode 2 0 4 0 0\nnode 3 0 4 0 0\nnode 4 3 4 0 "
                                   "0\nsegment 1 2\nsegment 2 3\nsegment 3 4\n",
                                   "a.dxf");
    assert_contains(dxf, "$INSUNITS\n70\n1\n");
    assert_contains(last_warnings(), "segments of length 0");
    assert_string_equal(records_of("a.dxf", dxf),
                        "unit in\nnode 1 0 0 0 0\nnode 2 0 4 0 0\nnode 3 3 4 0 0\nsegment 1 2\nsegment 2 3\n");
    records_of("a.dxf",
               lines_of("0 SECTION 2 HEADER 9 $INSUNITS 70 70 0 ENDSEC 0 SECTION 2 ENTITIES 0 POINT 0 ENDSEC "));
    assert_contains(last_warnings(), "a.dxf:8: $INSUNITS is \"70\", which names no unit");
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
        cmocka_unit_test(layers_have_names_of_release_12_and_groups_keep_theirs),
        cmocka_unit_test(a_rational_spline_is_its_circle),
        cmocka_unit_test(splines_have_their_lengths_and_loops_close),
        cmocka_unit_test(a_thickness_gives_the_edges_of_walls),
        cmocka_unit_test(a_frozen_layer_hides_all_of_a_block_and_one_that_is_off_does_not),
        cmocka_unit_test(a_clip_keeps_what_is_inside_its_boundary),
        cmocka_unit_test(a_binary_drawing_is_read_as_its_text_is),
        cmocka_unit_test(names_are_read_in_the_code_page_and_unescaped),
        cmocka_unit_test(the_unit_the_up_axis_and_the_pieces_come_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
