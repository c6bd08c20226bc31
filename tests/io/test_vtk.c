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
    const char *cases[] = {
        "segmarch 1\nnote Title\nnode 1 0.1 0 0 1\nnode 2 4 0 0 2\nnode 3 4 0 0 3\nsegment 2 1\n",
        "segmarch 2\nnode 1 0 0 0 1\nnode 2 4 0 0 2\nnode 3 4 3 0 3\nsegment 1 2 1 1\nsegment 2 3 2 3\n"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *vtk = convert_text("a.seg", cases[i], "a.vtk");
        assert_string_equal(last_warnings(), "");
        assert_string_equal(convert_text("a.vtk", vtk, "b.seg"), cases[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_layout_gives_the_same_lines),
        cmocka_unit_test(radii_come_from_points_or_from_cells),
        cmocka_unit_test(a_binary_file_may_be_mostly_zeros),
        cmocka_unit_test(repeats_are_kept_and_other_cells_counted),
        cmocka_unit_test(a_broken_file_is_refused_on_its_line),
        cmocka_unit_test(a_scene_comes_back_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
