#include "base/allocate.h"
#include "conversion.h"

#define HEAD "# vtk DataFile Version 3.0\nvtk output\nASCII\nDATASET "
#define POINTS "\nPOINTS 3 float\n0 0 0 4 0 0 4 3 0\n"
#define POLYDATA HEAD "POLYDATA" POINTS
#define GRID HEAD "UNSTRUCTURED_GRID" POINTS
#define NODES "node 1 0 0 0 0\nnode 2 4 0 0 0\nnode 3 4 3 0 0\n"

static void any_layout_gives_the_same_lines(void **state)
{
    const char *cases[] = {
        POLYDATA "LINES 1 4\n3 0 1 2\n",
        POLYDATA "lines 2 6 \n2 0 1\n2\n1 2",
        POLYDATA "LINES 3 4\nOFFSETS vtktypeint64\n0 2 4\nCONNECTIVITY vtktypeint64\n0 1 1 2\n",
        GRID "CELLS 2 6\n2 0 1\n2 1 2\nCELL_TYPES 2\n3 3\n",
        GRID "METADATA\nINFORMATION 1\nNAME a LOCATION b\nDATA 2 0 1\n\nCELLS 2 3\nOFFSETS int\n0 3\nCONNECTIVITY "
             "int\n0 1 2\nCELL_TYPES 1\n4\n",
        GRID "CELLS 1 4\n3 0 2 1\nCELL_TYPES 1\n21\n",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(records_of("a.vtk", cases[i]), NODES "segment 1 2\nsegment 2 3\n");
        assert_string_equal(last_warnings(), "");
    }
}

static void radii_come_from_points_or_from_cells(void **state)
{
    assert_string_equal(records_of("a.vtk", scratch_read(sample_path("lines.vtk"), NULL)),
                        "note Two vessels\nnode 1 0 0 0 1\nnode 2 4 0 0 0.5\nnode 3 4 3 0 0.25\nnode 4 9 9 9 "
                        "2\nsegment 1 2\nsegment 2 3\n");
    assert_contains(last_warnings(), "a.vtk:23: ignoring the array \"flow\"");
    // Polydata numbers its vertices before its lines, wherever they are in the file.
    assert_contains(
        records_of("a.vtk", POLYDATA "LINES 1 3\n2 0 1\nVERTICES 1 2\n1 2\nCELL_DATA 2\nSCALARS Diameter float\n6 1\n"),
        "node 2 4 0 0 0.5\nnode 3 4 3 0 3\n");
    LoadedScene binary = scene_load(sample_path("binary.vtk"), (Warnings){0}, NULL);
    assert_contains(serialize(binary.scene, "a.seg"),
                    "node 3 4 -3 0 0.25\nsegment 1 2 0.5 0.5\nsegment 2 3 0.25 0.25\n");
    assert_string_equal(binary.left_behind, "other arrays");
    scene_destroy(binary.scene);
}

static void a_binary_file_may_be_mostly_zeros(void **state)
{
    enum { COUNT = 100000 };
    Text bytes = {0};
    text_printf(&bytes, "# vtk DataFile Version 3.0\n\nBINARY\nDATASET POLYDATA\nPOINTS %d double\n", COUNT);
    text_append_bytes(&bytes, scratch_memory(24 * (size_t)COUNT), 24 * (size_t)COUNT);
    text_append_bytes(&bytes, "\nVERTICES 1 2\n\0\0\0\1\0\0\0\7", 22);
    Scene *scene = scene_load(scratch_write_bytes("zeros", bytes.bytes, bytes.size), (Warnings){0}, NULL).scene;
    assert_string_equal(serialize(scene, "a.seg"), "segmarch 1\nnode 8 0 0 0 0\n");
    scene_destroy(scene);
    text_release(&bytes);
}

static void repeats_are_kept_and_other_cells_counted(void **state)
{
    assert_contains(records_of("a.vtk", POLYDATA "LINES 2 6\n2 0 1\n2 1 0\nPOLYGONS 1 4\n3 0 1 2\n"),
                    "segment 1 2\nsegment 3 4\n");
    assert_contains(last_warnings(), "leaves out 1 cell and 1 point\n");
    assert_contains(last_warnings(), "gets two nodes of its own (1 segment)\n");
    LoadedScene loaded = parse_text("a.vtk", GRID "CELLS 3 8\n2 0 1\n2 1 2\n1 2\nCELL_TYPES 3\n3 3 1\n");
    assert_string_equal(loaded.left_behind, "vertex cells on lines");
    scene_destroy(loaded.scene);
}

static void a_broken_file_is_refused_on_its_line(void **state)
{
    const char *cases[][2] = {
        {"hello", "1: a legacy VTK file starts with"},
        {HEAD "STRUCTURED_POINTS\n", "4: only POLYDATA and UNSTRUCTURED_GRID have lines"},
        {HEAD "POLYDATA\nPOINTS 4000001 float\n", "5: more than the limit of 4,000,000 nodes"},
        {HEAD "POLYDATA\nPOINTS 1 float\n0,5 0 0\n", "6: value 1 of 3 must be a finite number"},
        {POLYDATA "LINES 1 2000000000\n2 0 1\n", "7: the file is cut off"},
        {POLYDATA "LINES 2000000000 3\n2 0 1\n", "7: 2000000000 cells cannot fit in 3 values"},
        {POLYDATA "LINES 1 3\n3 0 1\n", "7: the cells need more than the 3 values"},
        {POLYDATA "LINES 1 3\n2 0 3\n", "7: cell 0 needs point 3, and the file has 3"},
        {POLYDATA "LINES 1 3\n2 0 1\n2 1 2\n", "9: expected a keyword"},
        {POLYDATA "LINES 2 2\nOFFSETS int\n0 3\nCONNECTIVITY int\n0 1\n", "10: the offsets must rise"},
        {POLYDATA "LINES 1 3\n2 0 1\nPOINT_DATA 2\nSCALARS radius float\n1 1\n", "10: there are 2 radii for 3 points"},
        {POLYDATA "LINES 1 3\n2 0 1\nCELL_DATA 1\nSCALARS radius float\n-1\n", "10: a radius must be from 0"},
        {GRID "CELLS 1 3\n2 0 1\n", "8: there are 1 CELLS, but 0 CELL_TYPES"},
        {POLYDATA "POLYGONS 1 4\n3 0 1 2\n", "5: the file has no lines or vertices, only faces"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refusal_of("a.vtk", cases[i][0]), scratch_printf("a.vtk:%s", cases[i][1]));
}

static void a_scene_comes_back_whole(void **state)
{
    const char *grouped =
        "segmarch 2\ngroup Příčník%20%231\nnode 7 0 0 0 1 type=1\nnode 9 1 0 0 1 type=3\nsegment 7 9\n"
        "group b\nnode 0 2 0 0 1 type=2\nnode 5000000000 9 9 9 1 type=0\nsegment 9 0\n";
    const char *cases[] = {
        "segmarch 1\nnote Title\nnode 1 0.1 0 0 1\nnode 2 4 0 0 2\nnode 3 4 0 0 3\nsegment 2 1\n",
        "segmarch 2\nnode 1 0 0 0 1\nnode 2 4 0 0 2\nnode 3 4 3 0 3\nsegment 1 2 1 1\nsegment 2 3 2 3\n",
        "segmarch 2\nnote A\ttitle | b\nup z\nnode 1 0 0 0 1\n", "segmarch 3\nunit in\nnode 1 0 0 0 1\n", grouped};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *vtk = convert_text("a.seg", cases[i], "a.vtk");
        assert_string_equal(last_warnings(), "");
        assert_string_equal(convert_text("a.vtk", vtk, "b.seg"), cases[i]);
    }
}

#define BAR POLYDATA "LINES 1 4\n3 0 1 2\n"
#define QUARTERS "radius 1 3 float\n0.25 0.25 0.25\n"

static void lines_may_break_between_any_two_words(void **state)
{
    const char *body =
        "DATASET POLYDATA POINTS 3 float 0 0 0 4 0 0 4 3 0 LINES 2 3 OFFSETS int 0 3 CONNECTIVITY int 0 1 2 "
        "POLYGONS 0 0 CELL_DATA 1 VECTORS v float 1 2 3 POINT_DATA 3 FIELD f 1 a 1 3 int 1 2 3 "
        "SCALARS radius float 1 LOOKUP_TABLE|default 1 2 3";
    Random random = {1};
    for (int round = 0; round < 200; round++) {
        char *text = scratch_memory(strlen(body) + 1);
        for (size_t i = 0; body[i]; i++)
            text[i] = (char)(body[i] == '|' ? ' ' : body[i] != ' ' ? body[i] : " \t\n"[random_below(&random, 3)]);
        assert_string_equal(records_of("a.vtk", scratch_printf("# vtk DataFile Version 5.1\n\nASCII\n%s", text)),
                            "node 1 0 0 0 1\nnode 2 4 0 0 2\nnode 3 4 3 0 3\nsegment 1 2\nsegment 2 3\n");
    }
    assert_string_equal(records_of("a.vtk", POLYDATA "POLYGONS 2 6 # bars\n2 0 1\n2 1 2\n"),
                        NODES "segment 1 2\nsegment 2 3\n");
}

static void an_array_that_is_not_needed_is_skipped(void **state)
{
    const char *others[] = {
        "force 2 3 float\n1 2 3 4 5 6\nMETADATA\nCOMPONENT_NAMES\n\nM\nINFORMATION 1\nNAME a LOCATION b\nDATA 1\n\n",
        "radius_name 1 3 string\nscan\n\nby%20hand\n",
        "radius 1 3 variant\n6 3\n13 \n13 #1\n",
        "radius_seen 1 3 bit\n0 1 0\n",
        "#cells 1 3 float16\nnan inf -1.#IND\n",
        "old_radius 1 2 float\n-1 none!\n",
        "id 1 3 int\n7 7 8\n",
        "type 1 3 float\n0.5 1 2\n",
    };
    for (size_t i = 0; i < 2 * COUNT_OF(others); i++) {
        const char *text = scratch_printf(BAR "POINT_DATA 3\nFIELD f 2\n%s%s", i % 2 ? QUARTERS : others[i / 2],
                                          i % 2 ? others[i / 2] : QUARTERS);
        assert_contains(records_of("a.vtk", text), "node 1 0 0 0 0.25\nnode 2 4 0 0 0.25\nnode 3 4 3 0 0.25\n");
        assert_contains(last_warnings(), "ignoring the array");
    }
}

static void the_best_name_gives_the_radii_wherever_it_is(void **state)
{
    const char *names[] = {"Radius",      "diameter",    "MaximumInscribedSphereRadius",
                           "mean_radius", "InnerRadius", "RadiusOfCurvature"};
    for (size_t best = 0; best < COUNT_OF(names); best++) {
        for (size_t worse = best + 1; worse < COUNT_OF(names); worse++) {
            for (int way = 0; way < 8; way++) {
                const char *form[] = {"POINT_DATA 3\nFIELD f 1\n%s 1 3 float\n%d %d %d\n",
                                      "CELL_DATA 1\nFIELD f 1\n%s 1 1 float\n%d\n"};
                int good = best == 1 ? 4 : 2;
                const char *a = scratch_printf(form[way & 1], names[best], good, good, good),
                           *b = scratch_printf(form[way >> 1 & 1], names[worse], 50, 50, 50);
                assert_contains(records_of("a.vtk", scratch_printf(BAR "%s%s", way & 4 ? a : b, way & 4 ? b : a)),
                                "node 2 4 0 0 2\n");
                if (best > 0 || worse + 1 < COUNT_OF(names))
                    assert_contains(last_warnings(),
                                    scratch_printf("%s array \"%s\"", way & 1 ? "cell" : "point", names[best]));
            }
        }
    }
    assert_contains(records_of("a.vtk", BAR "CELL_DATA 1\nSCALARS BendRadius float\n50\n"), NODES);
    assert_contains(records_of("a.vtk", BAR "POINT_DATA 3\nSCALARS radius float\n1 -nan(ind) 2\n"), "node 2 4 0 0 0\n");
    assert_contains(last_warnings(), "a radius that is NaN is taken as 0 (1 of 3)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_layout_gives_the_same_lines),
        cmocka_unit_test(radii_come_from_points_or_from_cells),
        cmocka_unit_test(a_binary_file_may_be_mostly_zeros),
        cmocka_unit_test(repeats_are_kept_and_other_cells_counted),
        cmocka_unit_test(a_broken_file_is_refused_on_its_line),
        cmocka_unit_test(lines_may_break_between_any_two_words),
        cmocka_unit_test(an_array_that_is_not_needed_is_skipped),
        cmocka_unit_test(the_best_name_gives_the_radii_wherever_it_is),
        cmocka_unit_test(a_scene_comes_back_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
