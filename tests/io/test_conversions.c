// What every conversion promises, on seeded scenes and in every format.
#include "base/allocate.h"
#include "conversion.h"
#include "round_trip.h"
#include "scene/graph/components.h"
#include "scene/graph/scene_extract.h"
#include "scene/group_names.h"
#include "scene/measure.h"
#include "scene/scale.h"

#define EVERY_FORMAT(format) for (SceneFormat format = FORMAT_SEG; (format) < FORMAT_END; (format)++)

static const char *name_for(SceneFormat format)
{
    return scratch_printf("copy%s", scene_format_info(format)->type.extension);
}

static Scene *through(const Scene *scene, SceneFormat format)
{
    Text bytes = {0};
    Error error;
    Scene *copy = scene_serialize(scene, name_for(format), &bytes, (Warnings){0}, &error)
                      ? scene_parse(name_for(format), bytes.bytes, bytes.size, (Warnings){0}, &error).scene
                      : NULL;
    text_release(&bytes);
    if (!copy)
        fail_msg("%s, from:\n%s", error.text, serialize(scene, "a.seg"));
    return copy;
}

static void append_utf8(Text *text, uint32_t code)
{
    int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text_printf(text, "%c", (int)((uint32_t[]){0, 0xc0, 0xe0, 0xf0}[more] | code >> 6 * more));
    while (more-- > 0)
        text_printf(text, "%c", (int)(0x80 | (code >> 6 * more & 0x3f)));
}

// Characters from every plane, and those that mean something to one format or another.
static const char *random_words(Random *random)
{
    static const uint32_t special[] = {0x2028, 0x2029, 0xfeff, 0xfffe, 0xffff,  0xfffd, 0x85,    0xa0,    0x3000,
                                       0x200b, 0x202e, 0x301,  0xd7ff, 0x10000, 0xe000, 0x1fffe, 0x10ffff};
    static const char *const syntax[] = {" ",
                                         "#",
                                         "%",
                                         "%41",
                                         "=",
                                         "\\",
                                         "\\U+0041",
                                         "^J",
                                         "\"",
                                         "'",
                                         ",",
                                         ";",
                                         "/",
                                         "&",
                                         "<a>",
                                         "]]>",
                                         "0",
                                         "main",
                                         "EOF",
                                         "\t",
                                         "-1",
                                         "x1,y1",
                                         "%%d",
                                         "*",
                                         "[a]",
                                         "OFFSET",
                                         "id parent x y z r",
                                         "segmarch: up z"};
    Text text = {0};
    for (uint32_t count = 1 + random_below(random, random_below(random, 20) ? 4 : 150); count > 0; count--) {
        uint32_t kind = random_below(random, 5),
                 code = 0x20 + random_below(random, (uint32_t[]){0x5f, 0xffe0, 0x10ffe0}[kind % 3]);
        if (kind == 3)
            text_append(&text, syntax[random_below(random, COUNT_OF(syntax))]);
        else if (kind == 4 || (code >= 0xd800 && code < 0xe000))
            append_utf8(&text, special[random_below(random, COUNT_OF(special))]);
        else
            append_utf8(&text, code);
    }
    const char *words = scratch_printf("%s", text.bytes);
    text_release(&text);
    return words;
}

static const char *percent_encoded(const char *words)
{
    char *encoded = scratch_memory(3 * strlen(words));
    for (size_t i = 0; words[i]; i++)
        (void)snprintf(encoded + 3 * i, 4, "%%%02X", (unsigned char)words[i]);
    return encoded;
}

// A chain whose segments are each in a group of their own. NULL if two names came out the same.
static Scene *randomly_named_scene(Random *random)
{
    Text seg = {0};
    text_append(&seg, "segmarch 2\nnode 1 0 0 0 1\n");
    for (int i = 2; i <= 4; i++)
        text_printf(&seg, "group %s\nnode %d %d 0 0 1\nsegment %d %d\n", percent_encoded(random_words(random)), i,
                    3 * i, i - 1, i);
    for (uint32_t notes = random_below(random, 3); notes > 0; notes--)
        text_printf(&seg, "note %s\n", random_words(random));
    Scene *scene = scene_parse("a.seg", seg.bytes, seg.size, (Warnings){0}, NULL).scene;
    text_release(&seg);
    return scene;
}

static bool same_words(const Scene *a, const Scene *b)
{
    bool same = a->settings.group_count == b->settings.group_count && a->note_count == b->note_count;
    for (uint32_t place = 0; same && place < a->settings.group_count; place++)
        same = group_find(b, scene_group_name(a, a->settings.group_order[place])) != NO_INDEX;
    for (size_t i = 0; same && i < a->note_count; i++)
        same =
            span_equal(span_trim(span_of(scene_text(a, a->notes[i]))), span_trim(span_of(scene_text(b, b->notes[i]))));
    return same;
}

static void any_name_and_any_note_can_be_read_back(void **state)
{
    Random random = {2028};
    for (int round = 0; round < 600; round++) {
        Scene *scene = randomly_named_scene(&random);
        if (!scene)
            continue;
        EVERY_FORMAT(format)
        {
            Scene *copy = through(scene, format);
            if (copy->segment_count != 3 || copy->settings.z_up)
                fail_msg("%s changed:\n%s", name_for(format), serialize(scene, "a.seg"));
            if (scene_format_holds(scene, format, NULL) && !same_words(scene, copy))
                fail_msg("%s changed words with no warning:\n%sbecame\n%s", name_for(format), serialize(scene, "a.seg"),
                         serialize(copy, "a.seg"));
            scene_destroy(through(copy, (SceneFormat)(FORMAT_SEG + random_below(&random, FORMAT_END - FORMAT_SEG))));
            scene_destroy(copy);
        }
        scene_destroy(scene);
    }
}

static void separators_in_a_name_are_encoded(void **state)
{
    const char *seg = "segmarch 2\ngroup a%E2%80%A8b\nnode 1 0 0 0 1\ngroup %EF%BB%BF\nnode 2 3 0 0 1\n";
    assert_string_equal(convert_text("a.seg", seg, "b.seg"), seg);
}

static uint32_t count_pieces(const Scene *scene)
{
    Components components = {0};
    assert_true(components_find(&components, scene, NULL));
    uint32_t count = components.piece_count;
    components_release(&components);
    return count;
}

// Groups that share nodes, none of which cuts.
static Scene *random_solid_scene(Random *random, bool some_hidden)
{
    Scene *scene = random_grouped_scene(random, 30);
    for (uint32_t slot = 0; slot < scene->group_slots; slot++) {
        scene->groups[slot].op = GROUP_ADD;
        scene->groups[slot].hidden = some_hidden && slot > 0 && random_below(random, 2);
    }
    scene->settings.z_up = random_below(random, 2);
    scene->settings.unit = (Unit)random_below(random, UNIT_ASTRONOMICAL - 1);
    return scene;
}

static double true_length(const Scene *scene)
{
    return scene_total_length(scene) * unit_factor(scene->settings.unit, UNIT_MILLIMETRE);
}

static void pieces_stay_joined_through_any_two_formats(void **state)
{
    Random random = {7};
    for (int round = 0; round < 12; round++) {
        Scene *scene = random_solid_scene(&random, false);
        EVERY_FORMAT(first)
        {
            Scene *once = through(scene, first);
            EVERY_FORMAT(second)
            {
                Scene *twice = through(once, second);
                if (count_pieces(twice) != count_pieces(scene))
                    fail_msg("%u pieces became %u through %s and %s", count_pieces(scene), count_pieces(twice),
                             name_for(first), name_for(second));
                scene_destroy(twice);
            }
            scene_destroy(once);
        }
        scene_destroy(scene);
    }
}

static void the_up_axis_and_the_true_size_are_kept(void **state)
{
    Random random = {8};
    for (int round = 0; round < 40; round++) {
        Scene *scene = random_solid_scene(&random, false);
        EVERY_FORMAT(format)
        {
            Scene *copy = through(scene, format);
            bool is_table = format == FORMAT_CSV || format == FORMAT_TSV; // A comment would trip up spreadsheets.
            if (copy->settings.z_up != scene->settings.z_up && !is_table)
                fail_msg("%s lost the up axis", name_for(format));
            Unit unit = format == FORMAT_3MF ? UNIT_MILLIMETRE : scene->settings.unit;
            if (copy->settings.unit != unit)
                fail_msg("%s turned \"%s\" into \"%s\"", name_for(format), unit_name(unit),
                         unit_name(copy->settings.unit));
            assert_near(true_length(copy) / true_length(scene), 1, 1e-3); // 3MF makes stubs of lone nodes.
            scene_destroy(copy);
        }
        scene_destroy(scene);
    }
}

static double shown_length(const Scene *scene)
{
    double length = 0;
    for (const Segment *segment = scene->segments; segment < scene->segments + scene->segment_slots; segment++)
        if (segment->alive && !scene->groups[segment->style.group].hidden)
            length += vec3_distance(scene->nodes[segment->nodes[0]].data.position,
                                    scene->nodes[segment->nodes[1]].data.position);
    return length * unit_factor(scene->settings.unit, UNIT_MILLIMETRE);
}

static void what_is_hidden_never_comes_to_show(void **state)
{
    Random random = {9};
    for (int round = 0; round < 40; round++) {
        Scene *scene = random_solid_scene(&random, true);
        EVERY_FORMAT(format)
        {
            Scene *copy = through(scene, format);
            assert_near(shown_length(copy) / shown_length(scene), 1, 1e-3);
            if (format == FORMAT_SEG || format == FORMAT_DXF)
                assert_near(true_length(copy) / true_length(scene), 1, 1e-12);
            scene_destroy(copy);
        }
        scene_destroy(scene);
    }
    convert_text("a.seg", "segmarch 2\nnode 1 0 0 0 1\ngroup b hidden=1\nnode 2 5 0 0 1\n", "b.vtk");
    assert_contains(last_warnings(), "hidden groups (they are left out)");
}

static void a_scaled_scene_has_the_scaled_field(void **state)
{
    Random random = {10};
    for (int round = 0; round < 20; round++) {
        Scene *scene = random_grouped_scene(&random, 20), *scaled = scene_copy(scene);
        double factor = round % 2 ? 0.001 : random_between(&random, 0.1, 50);
        assert_true(scene_scale(scaled, factor, NULL));
        for (int probe = 0; probe < 20; probe++) {
            Vec3 p = random_point(&random, 1);
            double expected = defined_field(scene, p);
            if (isfinite(expected))
                assert_near(defined_field(scaled, vec3_scale(p, factor)) / factor, expected, 1e-9);
        }
        scene_destroy(scaled);
        scaled = scene_copy(scene);
        assert_false(scene_scale(scaled, 1e17, NULL));
        assert_null(scene_difference(scene, scaled));
        scene_destroy(scaled);
        scene_destroy(scene);
    }
}

static void every_unit_is_known_by_its_name_and_has_its_size(void **state)
{
    for (Unit unit = UNIT_INCH; unit < UNIT_END; unit++) {
        assert_int_equal(unit_parse(span_of(unit_symbol(unit))), unit);
        const char *seg = scratch_printf("segmarch 3\nunit %s\nnode 1 0 0 0 1\n", unit_name(unit));
        assert_string_equal(convert_text("a.seg", seg, "b.seg"), seg);
    }
    assert_int_equal(unit_parse(span_of("Microns")), UNIT_MICROMETRE);
    assert_int_equal(unit_parse(span_of("ms")), UNIT_UNKNOWN);
    assert_near(unit_factor(UNIT_INCH, UNIT_MILLIMETRE), 25.4, 0);
    assert_near(unit_factor(UNIT_MILE, UNIT_FOOT), 5280, 0);
    assert_near(unit_factor(UNIT_YARD, UNIT_MIL), 36000, 0);
    assert_near(unit_factor(UNIT_SURVEY_MILE, UNIT_METRE), 1609.347219, 1e-6);
    assert_near(unit_factor(UNIT_PARSEC, UNIT_ASTRONOMICAL), 648000 / PI, 1e-6);
    assert_near(unit_factor(UNIT_PARSEC, UNIT_LIGHT_YEAR), 3.26156, 1e-5);
}

static void version_3_opens_for_ever(void **state)
{
    const char *text = scratch_read(sample_path("version_3.seg"), NULL);
    Scene *scene = parse_text("a.seg", text).scene, *alone = scene_extract_group(scene, 1, NULL);
    assert_string_equal(serialize(alone, "b.swc"),
                        "# segmarch: unit um\n# OFFSET 5000 0 0.5\n1 1 0 0 0 1 -1\n2 2 20.149 0 0 0.5 1\n");
    scene_destroy(alone);
    scene_destroy(scene);
}

static void version_3_is_strict_and_only_written_when_needed(void **state)
{
    assert_contains(refusal_of("a.seg", "segmarch 2\nunit mm\n"), "start the file with \"segmarch 3\"");
    assert_contains(refusal_of("a.seg", "segmarch 3\nunit mm\nunit m\n"), "a.seg:3: the unit is given twice");
    assert_contains(refusal_of("a.seg", "segmarch 3\nunit furlong\n"), "got \"furlong\"");
    assert_contains(refusal_of("a.seg", "segmarch 3\nmoved 1 2 3\n"), "must follow a group");
    assert_string_equal(convert_text("a.seg", "segmarch 3\nnode 1 0 0 0 1 unit=mm\n", "b.seg"),
                        "segmarch 1\nnode 1 0 0 0 1 unit=mm\n");
    const char *older = "segmarch 2\ngroup a moved=far unit=cubit\nnode 1 0 0 0 1\n";
    assert_string_equal(convert_text("a.seg", older, "b.seg"), older);
}

static void a_radius_of_nan_is_unknown(void **state)
{
    assert_string_equal(convert_text("a.swc", "1 1 0 0 0 2 -1\n2 3 5 0 0 nan 1\n3 3 5 12 0 NaN 2\n", "b.swc"),
                        "1 1 0 0 0 2 -1\n2 3 5 0 0 0 1\n3 3 5 12 0 0 2\n");
    assert_contains(last_warnings(), "a.swc:2: a negative or NA radius is taken as 0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_name_and_any_note_can_be_read_back),
        cmocka_unit_test(separators_in_a_name_are_encoded),
        cmocka_unit_test(pieces_stay_joined_through_any_two_formats),
        cmocka_unit_test(the_up_axis_and_the_true_size_are_kept),
        cmocka_unit_test(what_is_hidden_never_comes_to_show),
        cmocka_unit_test(a_scaled_scene_has_the_scaled_field),
        cmocka_unit_test(every_unit_is_known_by_its_name_and_has_its_size),
        cmocka_unit_test(version_3_opens_for_ever),
        cmocka_unit_test(version_3_is_strict_and_only_written_when_needed),
        cmocka_unit_test(a_radius_of_nan_is_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
