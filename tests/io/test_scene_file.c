// What holds for every format.
#define _POSIX_C_SOURCE 200809L

#include "base/allocate.h"
#include "base/os/platform.h"
#include "conversion.h"
#include "round_trip.h"

#include <locale.h>

static void (*sample_check)(const char *name, const char *bytes, size_t size);

static void visit_sample(void *count, const char *name)
{
    if (name[0] == '.')
        return;
    size_t size;
    const char *bytes = scratch_read(sample_path(name), &size);
    sample_check(name, bytes, size);
    ++*(int *)count;
}

static void for_each_sample(void (*check)(const char *name, const char *bytes, size_t size))
{
    int count = 0;
    sample_check = check;
    assert_true(platform_list_folder(sample_path(""), visit_sample, &count, NULL));
    assert_true(count >= 9);
}

// From a block of exactly that size, so that the sanitizer sees any read past the end.
static void assert_handled(const char *name, const char *bytes, size_t size)
{
    char *exact = memcpy(allocate_resized(NULL, size, 1), bytes, size);
    const char *fault = round_trip_bytes(name, exact, size);
    if (fault)
        fail_msg("%s: %s, for \"%.*s\"", name, fault, (int)size, bytes);
    free(exact);
}

static void check_truncations(const char *name, const char *bytes, size_t size)
{
    for (size_t kept = 0; kept <= size; kept++)
        assert_handled(name, bytes, kept);
}

static void every_truncation_is_read_or_refused(void **state)
{
    for_each_sample(check_truncations);
}

static void check_damage(const char *name, const char *bytes, size_t size)
{
    static const char marks[] = "0123456789 \t\n\r,;.-e\"#\\/%=\xff";
    Random random = {size};
    char *damaged = allocate_resized(NULL, size, 1);
    for (int round = 0; round < 200 && size > 0; round++) {
        memcpy(damaged, bytes, size);
        for (int i = 0; i <= round % 3; i++)
            damaged[random_below(&random, (uint32_t)size)] = marks[random_below(&random, sizeof marks)];
        assert_handled(round % 4 ? name : "unnamed", damaged, size);
    }
    free(damaged);
}

static void damaged_bytes_are_read_or_refused(void **state)
{
    for_each_sample(check_damage);
}

static void check_failed_allocations(const char *name, const char *bytes, size_t size)
{
    const char *path = sample_path(name);
    if (strcmp(refusal_of_bytes(name, bytes, size), "accepted") != 0)
        return;
    for (size_t i = 0; scene_file_type(i); i++) {
        const char *output = scratch_write(scratch_printf("out%s", scene_file_type(i)->extension), "as it was");
        for (long successes = 0;; successes++) {
            Error error = {""};
            allocate_fail_after(successes);
            Scene *scene = scene_load(path, (Warnings){0}, &error).scene;
            bool saved = scene && scene_save(scene, output, (Warnings){0}, &error);
            bool failed = allocate_fail_after(-1) < 0;
            scene_destroy(scene);
            assert_true(saved != failed);
            if (saved)
                break;
            assert_contains(error.text, "memory");
            assert_string_equal(scratch_read(output, NULL), "as it was");
        }
    }
}

static void every_failed_allocation_is_reported_and_replaces_nothing(void **state)
{
    for_each_sample(check_failed_allocations);
}

static void assert_same_scene(const char *name, const Text *text, LoadedScene expected)
{
    Error error;
    LoadedScene loaded = scene_parse(name, text->bytes, text->size, (Warnings){0}, &error);
    if (!loaded.scene)
        fail_msg("%s", error.text);
    assert_null(scene_difference(loaded.scene, expected.scene));
    assert_int_equal(loaded.format, expected.format);
    scene_destroy(loaded.scene);
}

typedef struct {
    const char *mark, *newline;
    size_t unit_size;
    bool big_endian;
} Saving;

// For text with no character past U+00FF.
static void append_saved_as(Text *text, const char *utf8, Saving saving)
{
    for (const unsigned char *c = (const unsigned char *)utf8; *c; c++) {
        char unit[4] = {0};
        bool joins = saving.unit_size > 1 && *c >= 0xc2;
        unit[saving.big_endian ? saving.unit_size - 1 : 0] = (char)(joins ? *c << 6 | (c[1] & 0x3f) : *c);
        text_append_bytes(text, unit, saving.unit_size);
        c += joins;
    }
}

static void encodings_and_line_ends_change_nothing(void **state)
{
    const char *names[] = {"version_1.seg", "neuron.swc", "commas.swc", "wire.obj",  "truss.csv",
                           "flat.tsv",      "nodes.csv",  "lines.vtk",  "blocks.dxf"};
    const Saving savings[] = {{"", "\r\n", 1, false},           {"", "\r", 1, false},
                              {"\xef\xbb\xbf", "\n", 1, false}, {"\xff\xfe", "\r\n", 2, false},
                              {"\xfe\xff", "\n", 2, true},      {"\xff\xfe", "\n", 4, false},
                              {"\xfe\xff", "\r", 4, true}};
    for (size_t i = 0; i < COUNT_OF(names) * COUNT_OF(savings); i++) {
        const char *name = names[i % COUNT_OF(names)], *original = scratch_read(sample_path(name), NULL);
        Saving saving = savings[i / COUNT_OF(names)];
        Text text = {0};
        text_append_bytes(&text, "\0", saving.unit_size == 4 && saving.big_endian ? 2 : 0);
        text_append(&text, saving.mark);
        text_append_bytes(&text, "\0", saving.unit_size == 4 && !saving.big_endian ? 2 : 0);
        for (const char *line = original; *line; line = strchr(line, '\n') + 1) // The last gets no line end.
            append_saved_as(
                &text, scratch_printf("%s%.*s", line == original ? "" : saving.newline, (int)strcspn(line, "\n"), line),
                saving);
        LoadedScene expected = parse_text(name, original);
        assert_same_scene(name, &text, expected);
        assert_same_scene("no_extension", &text, expected);
        scene_destroy(expected.scene);
        text_release(&text);
    }
}

static void comments_become_harmless_utf_8(void **state)
{
    assert_string_equal(records_of("a.swc", "# 5 \xc2\xb5m \xe2\x82\xac\x1b[2J\xe2\x80\xa8\f!\n1 1 0 0 0 1 -1\x1a"),
                        "note 5 \xc2\xb5m \xe2\x82\xac?[2J  !\nnode 1 0 0 0 1 type=1\n");
    const char wide[] = "\xff\xfe#\0 \0\x3d\xd8\x00\xde\x3d\xd8\n\0v\0 \0000\0 \0000\0 \0000\0\n\0p\0 \0001\0";
    Scene *scene = scene_parse("a.obj", wide, sizeof wide - 1, (Warnings){0}, NULL).scene;
    assert_string_equal(scene_text(scene, scene->notes[0]), "\xf0\x9f\x98\x80?");
    scene_destroy(scene);
    assert_string_equal(refusal_of_bytes("a.obj", wide, sizeof wide - 2),
                        "a.obj:3: the file ends in the middle of a character");
    assert_string_equal(refusal_of("a\n\x1b.seg", "segmarch 1\n\x1b[2J"), "a??.seg:2: unknown record \"?[2J\"");
}

static void other_encodings_are_guessed_with_a_warning(void **state)
{
    const struct {
        const char *saved, *utf8, *guess;
    } cases[] = {{"\x90\x5f\x8c\x6f\x8d\xd7\x96\x45\x82\xcc\x8e\xf7\x8f\xf3\x93\xcb\x8b\x4e\x82\xf0\x83\x67\x83\x8c\x81"
                  "\x5b\x83\x58\x82\xb5\x82\xbd\x83\x66\x81\x5b\x83\x5e\x82\xc5\x82\xb7",
                  "神経細胞の樹状突起をトレースしたデータです", "SHIFT_JIS"},
                 {"\xc4\xe5\xed\xe4\xf0\xe8\xf2\xfb\x20\xed\xe5\xe9\xf0\xee\xed\xe0\x20\xea\xee\xf0\xfb",
                  "Дендриты нейрона коры", "WINDOWS-1251"},
                 {"\x93\x47\x72\xf6\xdf\x65\x94\x20\x96\x20\x35\x20\xb5\x6d", "“Größe” – 5 µm", "WINDOWS-1252"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        // The first such byte may come long after the start.
        const char *text = scratch_printf("1 1 0 0 0 1 -1%40000s\n# %s\n", "", cases[i].saved);
        assert_string_equal(records_of("a.swc", text),
                            scratch_printf("note %s\nnode 1 0 0 0 1 type=1\n", cases[i].utf8));
        assert_contains(last_warnings(), scratch_printf("a.swc:2: the text is not UTF-8; guessed %s.", cases[i].guess));
        (void)records_of("a.swc", scratch_printf("# %s\n1 1 0 0 0 1 -1\n", cases[i].utf8));
        assert_string_equal(last_warnings(), "");
    }
}

static void an_undeclared_encoding_is_never_read_in_silence(void **state)
{
    for (int byte = 0x80; byte <= 0xff; byte++) {
        const char *text = scratch_printf("# 5 %cm\n1 1 0 0 0 1 -1\n", byte);
        assert_contains(records_of("a.swc", text), "\nnode 1 0 0 0 1 type=1\n");
        assert_contains(last_warnings(), "a.swc:1: the text is not UTF-8; guessed ");
    }
    assert_contains(records_of("a.swc", "\xef\xbb\xbf#\r# 5 \xb5m\r1 1 0 0 0 1 -1\r"), "note 5 ?m\n");
    assert_string_equal(last_warnings(), "a.swc:2: bytes that are not valid UTF-8 are read as \"?\"\n");
}

static void what_only_guessing_could_read_is_refused_with_the_cure(void **state)
{
    const char *mixed[] = {"# \xc2\xb5m\n# \xb5m\n1 1 0 0 0 1 -1\n",
                           "#\r\n# \xb5m\r\n# \xc2\xb5m\r\n1 1 0 0 0 1 -1\r\n"};
    for (size_t i = 0; i < COUNT_OF(mixed); i++) {
        assert_contains(refusal_of("a.swc", mixed[i]), "a.swc:2: the file mixes encodings");
        assert_contains(refusal_of("a.swc", mixed[i]), "save the file as UTF-8");
    }
    for (size_t i = 0; i < 4; i++) {
        Text text = {0};
        append_saved_as(&text, "1 1 0 0 0 1 -1\n", (Saving){.unit_size = i < 2 ? 2 : 4, .big_endian = i % 2});
        assert_contains(refusal_of_bytes("a.swc", text.bytes, text.size),
                        "with no byte-order mark; if it is text, save it as UTF-8");
        text_release(&text);
    }
}

static const char *drawing_with_layer(const char *release, const char *page, const char *layer)
{
    return scratch_printf(
        "0\r\nSECTION\r\n2\r\nHEADER\r\n9\r\n$ACADVER\r\n1\r\n%s\r\n9\r\n$DWGCODEPAGE\r\n3\r\n%s\r\n0\r\nENDSEC\r\n"
        "0\r\nSECTION\r\n2\r\nENTITIES\r\n0\r\nLINE\r\n8\r\n%s\r\n20\r\n0\r\n21\r\n1\r\n0\r\nENDSEC\r\n0\r\nEOF",
        release, page, layer);
}

static void a_drawing_is_read_in_the_code_page_that_it_names(void **state)
{
    const char *cases[][4] = {
        {"AC1015", "ANSI_1250", "S\xb3up", "Słup"}, {"AC1009", "ansi_1252", "5\xb5m", "5µm"},
        {"AC1018", "ANSI_936", "\xd6\xf9", "柱"},   {"AC1015", "ANSI_932", "\x95\x5c\\U+00E9", "表é"},
        {"AC1015", "ANSI_1258", "\xd0", "Đ"},       {"AC1009", "dos850", "caf\x82", "café"},
        {"AC1009", "iso8859-2", "\xb9", "š"},       {"AC1015", "ANSI_1252", "Słup", "Słup"},
        {"AC1021", "ANSI_936", "柱", "柱"}};
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        const char **row = cases[i / 2];
        Scene *scene = parse_text(i % 2 ? "a.dxf" : "unnamed", drawing_with_layer(row[0], row[1], row[2])).scene;
        assert_string_equal(scene_group_name(scene, scene->segments[0].style.group), row[3]);
        assert_string_equal(last_warnings(), "");
        scene_destroy(scene);
    }
    // From release 2007 on the name means nothing, and neither does a name that iconv lacks.
    (void)records_of("a.dxf", drawing_with_layer("AC1021", "ANSI_1250", "S\xb3up"));
    assert_contains(last_warnings(), "guessed");
    (void)records_of("a.dxf", drawing_with_layer("AC1015", "undefined", "S\xb3up"));
    assert_contains(last_warnings(), "guessed");
}

static void seven_numbers_are_told_apart_or_refused(void **state)
{
    const struct {
        const char *text;
        SceneFormat format;
    } cases[] = {{"2,3,0,0,0,1,1\n1,1,0,0,0,1,-1\n", FORMAT_SWC},
                 {"1 1 0 0 0 1 0\n", FORMAT_SWC},
                 {"0,0,0,1,0,0,1\n1,0,0,1,1,0,1\n", FORMAT_CSV},
                 {"0 0 0 1 0 0 0.5\n", FORMAT_CSV},
                 {"o x1 y1 x2 y2\na 0 0 1 1\n", FORMAT_CSV}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        LoadedScene loaded = parse_text("a.txt", cases[i].text);
        assert_int_equal(loaded.format, cases[i].format);
        scene_destroy(loaded.scene);
    }
    assert_contains(refusal_of("a.txt", "1,1,0,0,0,1,0\n2,3,1,0,0,1,1\n"), "may be SWC or a table of segments");
}

static void what_is_no_text_is_refused(void **state)
{
    const char *names[] = {"a.seg", "a.swc", "a.obj", "a.csv", "a"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_contains(refusal_of_bytes(names[i], NULL, 0), ":1: the file is empty");
        assert_contains(refusal_of(names[i], "\xef\xbb\xbf \r\n\t\n"), ":1: the file is empty");
        assert_contains(refusal_of_bytes(names[i], "\x89PNX\r\n\x1a\n\0\0", 10), ":3: this is binary data");
        assert_contains(refusal_of(names[i], "\x1f\x8b\x08"), "gzip");
        assert_contains(refusal_of(names[i], "PK\x03\x04"), "a workbook or an archive");
    }
}

static void a_format_that_is_not_read_is_refused_by_name(void **state)
{
    const char *cases[][3] = {
        {"a.svg", "<?xml version=\"1.0\"?>\n<!-- a, b -->\n<svg><path d=\"M 0,0 1,1\"/></svg>", "SVG"},
        {"a.ply", "ply\nformat ascii 1.0\nelement vertex 2\nend_header\n0 0 0\n1 1 1\n", "PLY"},
        {"a.ply", "ply\nformat ascii 1.0\nend_header\n0 0 0 1 1 1\n1 1 1 0 0 1\n", "PLY"},
        {"a.geojson", "{\"type\": \"FeatureCollection\", \"features\": []}", "GeoJSON"},
        {"a.STEP", "ISO-10303-21;\nHEADER;\n#1=CARTESIAN_POINT('',(0.,0.,0.));\n", "STEP or IFC"},
        {"a.png", "\x89PNG\r\n\x1a\n", "a PNG image"},
        {"a.jpg", "\xff\xd8\xff\xe0", "a JPEG image"},
        {"a.stl", "solid a\nfacet normal 0 0 1\nouter loop\n", "STL"},
        {"a.vtk", "<?xml version=\"1.0\"?>\n<VTKFile type=\"PolyData\">", "XML VTK"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *expected = scratch_printf(":1: this is %s, which segmarch does not read; ", cases[i][2]);
        assert_contains(refusal_of(cases[i][0], cases[i][1]), expected);
        assert_contains(refusal_of("unnamed", cases[i][1]), expected);
    }
    assert_contains(refusal_of("a.xlsx", "PK\x03\x04"), "this is a workbook, which");
    assert_string_equal(refusal_of("a.asc", "0 0 1 1\n"), "accepted");
}

static void limits_are_named(void **state)
{
    size_t size = LINE_MAX_BYTES + 12;
    char *bytes = memset(allocate_resized(NULL, size, 1), '#', size);
    memcpy(bytes, "segmarch 1\n", 12);
    bytes[11] = '#';
    assert_string_equal(refusal_of_bytes("a.seg", bytes, size - 1), "accepted");
    assert_string_equal(refusal_of_bytes("a.seg", bytes, size), "a.seg:2: the line is longer than the limit of 64 MiB");

    size_t vertex_size = strlen("v 0 0 0\n");
    for (size_t i = 0; i <= SCENE_MAX_COUNT; i++)
        memcpy(bytes + i * vertex_size, "v 0 0 0\n", vertex_size + 1);
    assert_string_equal(refusal_of_bytes("a.obj", bytes, (SCENE_MAX_COUNT + 1) * vertex_size),
                        "a.obj:4000001: more than the limit of 4,000,000 nodes");
    free(bytes);

    FILE *sparse = fopen(scratch_path("huge.swc"), "wb");
    assert_true(sparse && fseek(sparse, FILE_MAX_BYTES, SEEK_SET) == 0 && fputc('\n', sparse) != EOF &&
                fclose(sparse) == 0);
    Error error;
    assert_null(scene_load(scratch_path("huge.swc"), (Warnings){0}, &error).scene);
    assert_contains(error.text, "huge.swc: the file is larger than the limit of 1 GiB");
}

// Recursion would overflow the stack here, and a search for each parent would run into the test's time limit.
static void a_long_chain_may_come_backwards_with_patterned_ids(void **state)
{
    enum { COUNT = 300000 };
    Text text = {0}, written = {0};
    for (long long i = 1; i <= COUNT; i++)
        text_printf(&text, "%lld 3 %lld 0 0 1 %lld\n", i << 32, i, i < COUNT ? (i + 1) << 32 : -1);
    Scene *scene = parse_text("a.swc", text.bytes).scene;
    assert_int_equal(scene->segment_count, COUNT - 1);
    assert_true(scene_serialize(scene, "b.swc", &written, (Warnings){0}, NULL));
    assert_contains(written.bytes, "\n300000 3 1 0 0 1 299999\n");
    scene_destroy(scene);
    text_release(&text);
    text_release(&written);
}

static void a_french_locale_changes_nothing(void **state)
{
    const char *compile[] = {"localedef", "-i", "fr_FR", "-f", "ISO-8859-1", scratch_path("fr_FR"), NULL};
    if (program_run((RunOptions){0}, compile).status != 0)
        skip_because("localedef cannot make a French locale");
    assert_int_equal(setenv("LOCPATH", scratch_folder(), 1), 0);
    assert_non_null(setlocale(LC_NUMERIC, "fr_FR"));
    assert_string_equal(scratch_printf("%.1f", 0.5), "0,5");
    const char *seg = "segmarch 1\nblend 0.5\nnode 1 1.5e-200 0.30000000000000004 -2.25 1.2345678901234567e-20\n";
    assert_string_equal(convert_text("a.seg", seg, "b.seg"), seg);
    assert_non_null(setlocale(LC_NUMERIC, "C"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_is_read_or_refused),
        cmocka_unit_test(damaged_bytes_are_read_or_refused),
        cmocka_unit_test(every_failed_allocation_is_reported_and_replaces_nothing),
        cmocka_unit_test(encodings_and_line_ends_change_nothing),
        cmocka_unit_test(comments_become_harmless_utf_8),
        cmocka_unit_test(other_encodings_are_guessed_with_a_warning),
        cmocka_unit_test(an_undeclared_encoding_is_never_read_in_silence),
        cmocka_unit_test(what_only_guessing_could_read_is_refused_with_the_cure),
        cmocka_unit_test(a_drawing_is_read_in_the_code_page_that_it_names),
        cmocka_unit_test(seven_numbers_are_told_apart_or_refused),
        cmocka_unit_test(what_is_no_text_is_refused),
        cmocka_unit_test(a_format_that_is_not_read_is_refused_by_name),
        cmocka_unit_test(limits_are_named),
        cmocka_unit_test(a_long_chain_may_come_backwards_with_patterned_ids),
        cmocka_unit_test(a_french_locale_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
