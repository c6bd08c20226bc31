// --unit, --scale and --radius, and how files with different units or origins come together.
#include "program.h"

#include <stdlib.h>

static const char bar[] = "segmarch 3\nunit in\nnode 1 1 0 0 0.5\nnode 2 5 0 0 0.5\nsegment 1 2\n";

static const char *text_of(const char *name)
{
    return scratch_read(scratch_path(name), NULL);
}

static double figure_after(const char *report, const char *label)
{
    assert_contains(report, label);
    return strtod(strstr(report, label) + strlen(label), NULL);
}

static void scale_comes_first_and_unit_moves_nothing(void **state)
{
    scratch_write("a.seg", "segmarch 2\nblend 2\ncamera 0 0 9 0 0 0 45\nplane 0 2 0 7\ngroup a blend=3 soft=1\n"
                           "node 1 9 0 0 1\nnode 2 0 0 0 1\nsegment 1 2 4 5\n");
    assert_status(run_segmarch("convert", "a.seg", "-o", "b.seg", "--unit", "m", "--scale", "0.001"), 0);
    assert_string_equal(text_of("b.seg"),
                        "segmarch 3\nunit m\nblend 0.002\ncamera 0 0 0.009 0 0 0 45\nplane 0 2 0 0.007\n"
                        "group a blend=0.003 soft=0.001\nnode 1 0.009 0 0 0.001\nnode 2 0 0 0 0.001\n"
                        "segment 1 2 0.004 0.005\n");
    scratch_write("bar.seg", bar);
    assert_status(run_segmarch("convert", "bar.seg", "-o", "b.seg", "--radius", "1", "--scale", "2", "--unit", "cm"),
                  0);
    assert_string_equal(text_of("b.seg"), "segmarch 3\nunit cm\nnode 1 2 0 0 1\nnode 2 10 0 0 1\nsegment 1 2\n");
    assert_refused(run_segmarch("info", "bar.seg", "--scale", "1e15"), "past the limit of 1e15");
    assert_refused(run_segmarch("info", "bar.seg", "--scale", "0"), "--scale must be a number above 0");
    assert_refused(run_segmarch("info", "bar.seg", "--unit", "cubit"), "--unit must be a unit such as");
}

static void another_unit_than_the_files_is_explained(void **state)
{
    scratch_write("bar.seg", bar);
    assert_contains(
        run_segmarch("info", "bar.seg", "--unit", "mm").err,
        "the file says inches, and --unit takes the same numbers as millimetres; to convert, add --scale 25.4\n");
    assert_string_equal(run_segmarch("info", "bar.seg", "--unit", "in").err, "");
    assert_string_equal(run_segmarch("info", "bar.seg", "--unit", "mm", "--scale", "25.4").err, "");
}

static void meshes_for_printing_are_in_millimetres(void **state)
{
    const double cubic_inches = PI * 0.25 * 4 + PI / 6;
    scratch_write("bar.seg", bar);
    for (int is_3mf = 0; is_3mf < 2; is_3mf++) {
        Outcome mesh = run_segmarch("mesh", "bar.seg", "-o", is_3mf ? "bar.3mf" : "bar.stl");
        assert_contains(mesh.err, "scaled by 25.4, from inches to millimetres");
        assert_contains(mesh.out, " cubic mm\n");
        assert_near(figure_after(mesh.out, "volume") / pow(25.4, 3), cubic_inches, 0.01 * cubic_inches);
        assert_near(figure_after(mesh.out, "size"), 127, 0.2);
    }
    size_t size;
    const char *stl = scratch_read(scratch_path("bar.stl"), &size);
    float x, furthest = 0;
    for (size_t at = 84 + 12; at < size; at += 50) {
        memcpy(&x, stl + at, sizeof x);
        furthest = fmaxf(furthest, x);
    }
    assert_near(furthest, 5.5 * 25.4, 0.5);

    Outcome ply = run_segmarch("mesh", "bar.seg", "-o", "bar.ply", "--min-radius", "25.4mm", "--nozzle", "20");
    assert_string_equal(ply.err, "");
    assert_near(figure_after(ply.out, "size"), 6, 0.02);
    assert_contains(ply.out, " cubic in\n");
    assert_contains(run_segmarch("mesh", "bar.seg", "-o", "bar.ply", "--nozzle", "30").err, "thinner than a nozzle");
    Outcome fitted = run_segmarch("mesh", "bar.seg", "-o", "bar.stl", "--fit", "50");
    assert_string_equal(fitted.err, "");
    assert_near(figure_after(fitted.out, "size"), 50, 0.1);
}

static void a_lattice_is_converted_to_millimetres(void **state)
{
    scratch_write("bar.seg", bar);
    assert_contains(run_segmarch("convert", "bar.seg", "-o", "bar.3mf").err, "bar.3mf: scaled by 25.4, from inches");
    assert_near(figure_after(run_segmarch("info", "bar.3mf", "--json").out, "\"total_length\":"), 101.6, 1e-9);
}

static void files_are_brought_to_the_first_ones_unit(void **state)
{
    scratch_write("bar.seg", bar);
    scratch_write("pin.seg", "segmarch 3\nunit mm\nnode 7 0 254 0 12.7\n");
    Outcome outcome = run_segmarch("convert", "pin.seg", "bar.seg", "-o", "both.seg");
    assert_string_equal(outcome.err, "bar.seg: scaled by 25.4, from inches to millimetres\n");
    assert_contains(text_of("both.seg"), "unit mm\n");
    assert_contains(text_of("both.seg"), "node 2 127 0 0 12.7\n");
    scratch_write("bare.seg", "segmarch 1\nnode 9 0 0 0 1\n");
    assert_contains(run_segmarch("convert", "bare.seg", "bar.seg", "-o", "both.seg").err,
                    "bar.seg is in inches, and is not scaled");
    assert_null(strstr(text_of("both.seg"), "unit"));
}

static void radius_leaves_the_cuts_alone(void **state)
{
    scratch_write("a.seg", "segmarch 2\nnode 1 0 0 0 9\nnode 2 9 0 0 8\nsegment 1 2 7 7\ngroup holes op=cut\n"
                           "node 3 0 5 0 1\nnode 4 0 6 0 2\nnode 5 1 1 1 0.5\nsegment 3 4\nsegment 2 3\n");
    assert_status(run_segmarch("convert", "a.seg", "-o", "b.seg", "--radius", "3"), 0);
    assert_string_equal(text_of("b.seg"),
                        "segmarch 2\nnode 1 0 0 0 3\nnode 2 9 0 0 3\nsegment 1 2\ngroup holes op=cut\n"
                        "node 3 0 5 0 1\nnode 4 0 6 0 2\nnode 5 1 1 1 0.5\nsegment 3 4\nsegment 2 3 8 1\n");
}

static void tracings_are_placed_by_their_offsets(void **state)
{
    scratch_write("a.swc", "# OFFSET 1000 0 0\n1 2 0 -10 0 0.3 -1\n2 2 0 10 0 0.3 1\n");
    scratch_write("far.swc", "# OFFSET 5000 0 0\n1 3 -10 0 0 0.3 -1\n2 3 10 0 0 0.3 1\n");
    scratch_write("bare.swc", "1 3 990 1 0 0.3 -1\n2 3 1010 1 0 0.3 1\n");
    assert_status(run_segmarch("check", "a.swc", "far.swc", "--between"), 0);
    assert_contains(run_segmarch("check", "a.swc", "bare.swc", "--between").out, "at (0, 1, 0)");
    assert_contains(run_segmarch("check", "bare.swc", "a.swc", "--between").out, "at (1000, 1, 0)");

    // The offset is a length too, and stays true of whatever is saved.
    assert_status(run_segmarch("convert", "far.swc", "-o", "small.swc", "--scale", "0.5"), 0);
    assert_contains(text_of("small.swc"), "# OFFSET 2500 0 0\n");
    assert_status(
        run_segmarch("convert", "a.swc", "far.swc", "bare.swc", "-o", "two.swc", "--group", "far", "--group", "bare"),
        0);
    assert_contains(run_segmarch("check", "a.swc", "two.swc", "--between").out, "at (0, 1, 0)");
}

static const char *random_tracing(Random *random, bool has_offset)
{
    const char *text = has_offset ? scratch_printf("# OFFSET %.6f %.6f %.6f\n", random_between(random, -8e4, 8e4),
                                                   random_between(random, 0, 5e4), random_between(random, 0, 2e4))
                                  : "";
    for (int id = 1; id <= 20; id++)
        text = scratch_printf("%s%d 3 %d.%03u7 -%u.5 0 1 %d\n", text, id, id, random_below(random, 1000),
                              random_below(random, 9000), id > 1 ? id - 1 : -1);
    return text;
}

static void a_tracing_saved_alone_is_the_file_that_it_was(void **state)
{
    Random random = {4};
    const char *const names[] = {"a", "b", "c"};
    for (int round = 0; round < 4; round++) {
        const char *texts[3];
        for (int i = 0; i < 3; i++)
            scratch_write(scratch_printf("%s.swc", names[i]), texts[i] = random_tracing(&random, i != round));
        assert_status(run_segmarch("convert", "a.swc", "b.swc", "c.swc", "-o", "all.seg"), 0);
        for (int i = 0; i < 3; i++) {
            assert_status(run_segmarch("convert", "all.seg", "--group", names[i], "-o", "alone.swc"), 0);
            assert_string_equal(text_of("alone.swc"), texts[i]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scale_comes_first_and_unit_moves_nothing),
        cmocka_unit_test(another_unit_than_the_files_is_explained),
        cmocka_unit_test(meshes_for_printing_are_in_millimetres),
        cmocka_unit_test(a_lattice_is_converted_to_millimetres),
        cmocka_unit_test(files_are_brought_to_the_first_ones_unit),
        cmocka_unit_test(radius_leaves_the_cuts_alone),
        cmocka_unit_test(tracings_are_placed_by_their_offsets),
        cmocka_unit_test(a_tracing_saved_alone_is_the_file_that_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
