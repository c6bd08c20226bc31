// Real tracings and wireframes, which lie outside the repository. Without them these tests are skipped.
#include "base/allocate.h"
#include "base/text/number.h"
#include "conversion.h"
#include "round_trip.h"
#include "scene/measure.h"

#include <stdlib.h>

typedef struct {
    const char *name, *text;
    int64_t nodes, segments;
} RealFile;

static void for_each_real_file(void (*check)(RealFile file))
{
    Span rest = span_of(scratch_read(real_data_path("expected.tsv"), NULL));
    span_take_until(&rest, '\n');
    assert_true(rest.size > 0);
    while (rest.size > 0) {
        Span line = span_take_until(&rest, '\n'), name = span_take_word(&line);
        RealFile file = {.name = scratch_printf("%.*s", SPAN_SHOWN(name))};
        assert_true(number_parse_integer(span_take_word(&line), &file.nodes));
        assert_true(number_parse_integer(span_take_word(&line), &file.segments));
        file.text = scratch_read(real_data_path(file.name), NULL);
        check(file);
    }
}

static void check_counts_and_formats(RealFile file)
{
    LoadedScene named = parse_text(file.name, file.text), unnamed = parse_text("unnamed", file.text);
    assert_string_equal(last_warnings(), strstr(file.name, "blender_face")
                                             ? "unnamed: 1 vertex that no line, face or point uses is left out\n"
                                             : "");
    assert_int_equal(named.scene->node_count + named.scene->folded_count, file.nodes);
    assert_int_equal(named.scene->segment_count + named.scene->folded_count, file.segments);
    assert_int_equal(unnamed.format, named.format);
    assert_true(scene_format_holds(named.scene, named.format, NULL));
    const char *fault = round_trip_scene(named.scene);
    if (fault)
        fail_msg("%s %s", file.name, fault);
    scene_destroy(named.scene);
    scene_destroy(unnamed.scene);
}

static void each_has_its_counts_and_survives_every_format(void **state)
{
    for_each_real_file(check_counts_and_formats);
}

// Every number as the C library reads it, and every comment as it stands, in order.
static void normalize_swc(Text *normal, const char *swc)
{
    for (Span rest = span_of(swc); rest.size > 0; text_append(normal, "\n")) {
        Span line = span_trim(span_before(span_take_until(&rest, '\n'), '\r'));
        if (span_starts_with(line, "#")) {
            text_append_bytes(normal, line.bytes, line.size);
            continue;
        }
        for (Span word = span_take_word(&line); word.size > 0; word = span_take_word(&line)) {
            char digits[64] = "";
            for (size_t i = 0; i < word.size && i + 1 < sizeof digits; i++)
                digits[i] = (char)(word.bytes[i] == ',' ? '.' : word.bytes[i]);
            text_printf(normal, "%a ", strtod(digits, NULL));
        }
    }
}

static void check_through_seg(RealFile file)
{
    const char *back = convert_text("a.seg", convert_text(file.name, file.text, "a.seg"), file.name);
    bool renumbered = strstr(last_warnings(), "numbered anew");
    assert_int_equal(renumbered, strstr(file.name, "flywire") != NULL); // Only those have parents after children.
    assert_string_equal(back, convert_text(file.name, file.text, file.name));
    if (renumbered || scene_format_of_path(file.name) != FORMAT_SWC)
        return;
    Text before = {0}, after = {0};
    normalize_swc(&before, file.text);
    normalize_swc(&after, back);
    if (strcmp(before.bytes, after.bytes) != 0)
        fail_msg("%s came back changed", file.name);
    text_release(&before);
    text_release(&after);
}

static void each_comes_back_from_seg_as_it_was(void **state)
{
    for_each_real_file(check_through_seg);
}

static void check_soma(RealFile file)
{
    Scene *scene = parse_text(file.name, file.text).scene;
    assert_int_equal(scene->folded_count, strstr(file.name, "neuromorpho") ? 2 : 0);
    scene_destroy(scene);
}

static void only_neuromorpho_has_three_point_somas(void **state)
{
    for_each_real_file(check_soma);
}

// The lengths are those that other readers give, apart from the chords of arcs.
static void lattices_and_wireframes_have_their_counts(void **state)
{
    const struct {
        const char *name;
        uint32_t nodes, segments;
        double length;
    } files[] = {{"3mf/pyramid.3mf", 123, 391, 9303.50982},
                 {"3mf/variable_voronoi.3mf", 692, 1291, 13594.9046},
                 {"3mf/Box_Simple.3mf", 8, 12, 1200},
                 {"vtk/hello.vtk", 22, 15, 22},
                 {"vtk/faults.vtk", 1933 + 2 * 16, 1965, 257742.788}, // Its repeats get nodes of their own.
                 {"vtk/uGridEx.vtk", 4 + 1, 2, 2},                    // It has a vertex cell too.
                 {"dxf/polylines.dxf", 304, 304, 2132.77169},
                 // Its 35 lines have 47 ends and a length of 9.71277918. Its 4 arcs join those with 67 chords.
                 {"dxf/wrench.dxf", 47 + 67 - 4, 35 + 67, 11.5318726}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        size_t size;
        const char *bytes = scratch_read(real_data_path(files[i].name), &size);
        Error error;
        LoadedScene loaded = scene_parse("unnamed", bytes, size, (Warnings){0}, &error);
        if (!loaded.scene)
            fail_msg("%s %s", files[i].name, error.text);
        assert_int_equal(loaded.format, scene_format_of_path(files[i].name));
        assert_int_equal(loaded.scene->node_count, files[i].nodes);
        assert_int_equal(loaded.scene->segment_count, files[i].segments);
        assert_near(scene_total_length(loaded.scene), files[i].length, 1e-7 * files[i].length);
        assert_non_null(loaded.left_behind);
        const char *fault = round_trip_scene(loaded.scene);
        if (fault)
            fail_msg("%s %s", files[i].name, fault);
        scene_destroy(loaded.scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_has_its_counts_and_survives_every_format),
        cmocka_unit_test(each_comes_back_from_seg_as_it_was),
        cmocka_unit_test(only_neuromorpho_has_three_point_somas),
        cmocka_unit_test(lattices_and_wireframes_have_their_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
