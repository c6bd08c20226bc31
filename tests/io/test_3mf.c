#include "base/allocate.h"
#include "base/warning_list.h"
#include "conversion.h"
#include "io/3mf/package.h"
#include "io/3mf/taper.h"
#include "round_trip.h"

#define VERTICES                                                                                                       \
    "<vertices><vertex x='0' y='0' z='0'/><vertex x='4' y='0' z='0'/><vertex x='4' y='3' z='0'/></vertices>"
#define BAR                                                                                                            \
    "<object id='1' name='bar'><mesh>" VERTICES                                                                        \
    "<b:beamlattice radius='1'><b:beams><b:beam v1='0' v2='1'/></b:beams></b:beamlattice></mesh></object>"

static const char *warnings;
static const char *left_behind;

// The .seg records that a model gives, or the error.
static const char *read_model(const char *xml)
{
    Text zip = {0};
    Package package;
    package_start(&package, &zip, false);
    package_write(&package, xml, strlen(xml));
    package_finish(&package);
    Error error;
    WarningList list = {0};
    LoadedScene loaded = scene_parse("a.3mf", zip.bytes, zip.size, warning_list_sink(&list), &error);
    warnings = scratch_printf("%s", warning_list_text(&list));
    warning_list_release(&list);
    left_behind = loaded.left_behind;
    const char *text = loaded.scene ? serialize(loaded.scene, "a.seg") : scratch_printf("%s", error.text);
    scene_destroy(loaded.scene);
    text_release(&zip);
    return text;
}

static const char *read_objects(const char *objects, const char *items)
{
    return read_model(scratch_printf("<model><resources>%s</resources><build>%s</build></model>", objects, items));
}

static const char *read_lattice(const char *attributes, const char *beams, const char *after)
{
    return read_objects(scratch_printf("<object id='1'><mesh>" VERTICES
                                       "<b:beamlattice %s><b:beams>%s</b:beams>%s</b:beamlattice></mesh></object>",
                                       attributes, beams, after),
                        "<item objectid='1'/>");
}

static void a_beam_takes_its_own_radii_or_the_lattices(void **state)
{
    assert_string_equal(
        read_lattice("radius='2'", "<b:beam v1='0' v2='1'/><b:beam v1='1' v2='2' r1='2' r2='3'/>", ""),
        "segmarch 3\nunit mm\nup z\ngroup object%201\nnode 1 0 0 0 2\nnode 2 4 0 0 2\nnode 3 4 3 0 3\nsegment 1 "
        "2\nsegment 2 3\n");
    assert_null(left_behind);
    assert_contains(read_lattice("radius='2'", "<b:beam v1='0' v2='1' r1='1'/><b:beam v1='1' v2='2' r2='2.25'/>", ""),
                    "segment 1 2 1 1\nsegment 2 3 2 2.25\n");
    assert_string_equal(warnings, "");
}

static void balls_are_lone_nodes_on_their_joints(void **state)
{
    const char *beam = "<b:beam v1='0' v2='1'/>", *ball = "<b2:balls><b2:ball vindex='1' r='3'/></b2:balls>";
    assert_contains(read_lattice("radius='1' b2:ballmode='mixed' b2:ballradius='2'", beam, ball),
                    "node 2 4 0 0 1\nnode 3 4 0 0 3\nsegment");
    assert_contains(read_lattice("radius='1' b2:ballmode='all' b2:ballradius='2'", beam, ball),
                    "node 3 0 0 0 2\nnode 4 4 0 0 3\nsegment");
    assert_contains(read_lattice("radius='1'", beam, ball), "node 2 4 0 0 1\nsegment");
}

static void components_items_and_the_unit_place_an_object(void **state)
{
    const char *scene = read_model("<model unit='centimeter'><resources>" BAR
                                   "<object id='2'><components><component objectid='1' transform='0 2 0 -2 0 0 0 0 2 1 "
                                   "0 0'/></components></object>"
                                   "</resources><build><item objectid='2' transform='1 0 0 0 1 0 0 0 -1 0 0 5'/><item "
                                   "objectid='1'/></build></model>");
    assert_contains(scene, "group bar\nnode 1 10 0 50 20\nnode 2 10 80 50 20\nnode 3 0 0 0 10\nnode 4 40 0 0 "
                           "10\nsegment 1 2\nsegment 3 4\n");
    assert_string_equal(warnings, "a.3mf: lengths are converted from centimetres to millimetres\n");
    assert_non_null(left_behind);
}

// The sample's build places an object that lies in another part, as slicers write it.
static void an_object_may_lie_in_another_part(void **state)
{
    LoadedScene loaded = scene_load(sample_path("parts.3mf"), (Warnings){0}, NULL);
    assert_contains(serialize(loaded.scene, "a.seg"), "node 1 0 0 5 1\nnode 2 4 0 5 1\nsegment 1 2\n");
    scene_destroy(loaded.scene);
}

static void what_is_not_applied_is_named_and_never_saved_over(void **state)
{
    const char *beams = "<b:beam v1='0' v2='1'/><b:beam v1='1' v2='2' p1='0'/>";
    const char *cases[][2] = {{"clippingmode='inside' clippingmesh='2'", "the clipping mesh is not applied"},
                              {"cap='butt'", "caps are not applied"},
                              {"minlength='3.5'", "a beam shorter than minlength is left out"},
                              {"", "the colours of single beams"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        read_lattice(scratch_printf("radius='1' %s", cases[i][0]), beams, "");
        assert_contains(warnings, cases[i][1]);
        assert_non_null(left_behind);
    }
    assert_contains(read_objects(BAR "<s:slicestack/>", "<item objectid='1' transform='8 0 0 0 1 0 0 0 1 0 0 0'/>"),
                    "node 2 32 0 0 2\n");
    assert_contains(warnings, "stretches or shears");
    assert_contains(warnings, "<slicestack> is not applied");
}

static void a_broken_model_is_refused_with_the_reason(void **state)
{
    assert_contains(read_lattice("radius='1'", "\n<b:beam v1='0' v2='3'/>", ""), "a.3mf:2: vertex 3 is missing");
    assert_contains(read_lattice("", "<b:beam v1='0' v2='1'/>", ""), "needs a radius above 0");
    assert_contains(read_lattice("radius='nan'", "", ""), "radius must be a finite number");
    assert_contains(read_objects(BAR, "<item objectid='1' transform='1 0 0'/>"), "a transform is 12 numbers");
    assert_contains(read_objects(BAR, "<item objectid='1' transform='1e15 0 0 0 1 0 0 0 1 0 0 0'/>"), "limit of 1e15");
    assert_contains(read_objects(BAR BAR, ""), "defined twice");
    assert_contains(read_objects(BAR, ""), "places no beam lattice");
    assert_contains(read_model("<model unit='mile'/>"), "not one of 3MF's units");
    assert_contains(read_model("<model><a></model>"), "is not valid XML");
    assert_contains(refusal_of("a.3mf", "0,0,1,1"), "a 3MF file is a zip archive");
}

static const char *read_nested(int levels, int copies)
{
    Text objects = {0};
    for (int id = 2; id <= levels; id++) {
        text_printf(&objects, "<object id='%d'><components>", id);
        for (int i = 0; i < copies; i++)
            text_printf(&objects, "<component objectid='%d'/>", id - 1);
        text_append(&objects, "</components></object>");
    }
    const char *result =
        read_objects(scratch_printf(BAR "%s", objects.bytes), scratch_printf("<item objectid='%d'/>", levels));
    text_release(&objects);
    return result;
}

static void bombs_meet_a_limit(void **state)
{
    assert_contains(read_nested(4, 2), "segment 15 16\n");
    assert_contains(read_nested(60, 10), "would pass the limit of 4,000,000");
    assert_contains(read_nested(5000, 1), "nested deeper than the limit of 64");
    assert_contains(read_objects("<object id='1'><components><component objectid='1'/></components></object>",
                                 "<item objectid='1'/>"),
                    "contains itself");
    assert_contains(read_model("<!DOCTYPE a [<!ENTITY b 'c'>]><model/>"), "does not allow a DOCTYPE");
    assert_contains(read_model(scratch_printf("<model>%*s</model>", 40 << 20, "")), "unpacks to more than the limit");
    assert_contains(read_model(scratch_printf("<model a='%*s'/>", 5 << 20, "")), "longer than the limit of 4 MiB");
    const char *deep = "<model>";
    for (int i = 0; i < 40; i++)
        deep = scratch_printf("%s<a>", deep);
    assert_contains(read_model(deep), "nested deeper than the limit of 32");
}

static void every_truncation_of_a_model_is_refused(void **state)
{
    const char *model = scratch_read(sample_path("lattice.model"), NULL);
    assert_contains(read_model(model), "note Title: A\n");
    assert_contains(read_model(model), "group bar color=102030\n");
    for (int size = 0; size < (int)strlen(model) - 1; size++)
        assert_contains(read_model(scratch_printf("%.*s", size, model)), "is not valid XML");
}

static void a_lattice_comes_back_whole(void **state)
{
    const char *seg =
        "segmarch 3\nnote a <b> & \"c\"\nup z\nunit mm\ngroup <&\"é color=ff8000\nnode 1 0.1 0 0 1\nnode 2 4 0 0 "
        "2\nnode 3 4 3 0 3\n"
        "node 4 0.1 0 0 5\nsegment 1 2 1 1\nsegment 2 3 2 3\ngroup b\nnode 5 0 0 1 1\nnode 6 0 0 2 "
        "1\nsegment 5 6 1 1\n";
    Scene *scene = parse_text("a.seg", seg).scene;
    assert_true(scene_format_holds(scene, FORMAT_3MF, NULL));
    assert_true(scene_save(scene, scratch_path("a.3mf"), (Warnings){0}, NULL));
    LoadedScene back = scene_load(scratch_path("a.3mf"), (Warnings){0}, NULL);
    assert_null(back.left_behind);
    assert_null(scene_difference(scene, back.scene));
    scene_destroy(back.scene);
    scene_destroy(scene);
}

static void writing_warns_of_what_it_changes(void **state)
{
    convert_text(
        "a.seg",
        "segmarch 1\nnode 1 0 0 0 0\nnode 2 0 0 0 1\nnode 3 1 0 0 1\nnode 4 9 9 9 1\nsegment 1 2\nsegment 2 3\n",
        "a.3mf");
    assert_contains(last_warnings(),
                    "3MF cannot hold lone nodes (they become very short beams), segments of length 0 or "
                    "radii of 0 (they are made thin);");
}

static void zip64_is_read(void **state)
{
    LoadedScene loaded = scene_load(sample_path("zip64.3mf"), (Warnings){0}, NULL);
    assert_non_null(loaded.scene);
    assert_string_equal(serialize(loaded.scene, "a.seg"),
                        read_model(scratch_read(sample_path("namespaces.model"), NULL)));
    scene_destroy(loaded.scene);
}

static void other_namespaces_are_ignored_unless_required(void **state)
{
    const char *scene =
        read_lattice("xmlns:v='urn:v' v:radius='9' radius='1'",
                     "<b:beam v:r1='9' v1='0' v2='1'/><v:beam v1='1' v2='2'/><beam xmlns='urn:v' v1='0' v2='2'/>", "");
    assert_contains(scene, "node 1 0 0 0 1\nnode 2 4 0 0 1\nsegment 1 2\n");
    assert_non_null(left_behind);
    assert_contains(read_objects(BAR, "<item xmlns:p='urn:v' objectid='1' p:path='/a'/>"), "segment 1 2");
    const char *cases[][2] = {{"xmlns:v='urn:v' requiredextensions='x v'", "requires the extension urn:v,"},
                              {"requiredextensions='q'", "requires the extension q,"},
                              {"xmlns='urn:v'", "<model> of another namespace"},
                              {"requiredextensions=' x '", "segment 1 2"},
                              {"xmlns:v='urn:v' recommendedextensions='v'", "segment 1 2"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(
            read_model(scratch_printf(
                "<model xmlns:x='http://schemas.microsoft.com/3dmanufacturing/beamlattice/2017/02' %s><resources>" BAR
                "</resources><build><item objectid='1'/></build></model>",
                cases[i][0])),
            cases[i][1]);
    assert_contains(warnings, "the recommended extension urn:v is not applied");
    const char *many = "";
    for (int i = 0; i < 101; i++)
        many = scratch_printf("%s xmlns:a%d='a'", many, i);
    assert_contains(read_model(scratch_printf("<model%s/>", many)), "the limit of 100 namespaces");
}

static void triangles_that_are_left_out_are_counted(void **state)
{
    read_objects(BAR "<object id='2'><mesh><triangles><triangle/><triangle/><triangle/></triangles></mesh></object>",
                 "<item objectid='1'/><item objectid='2'/>");
    assert_contains(warnings, "3 triangles of 1 object are left out");
}

static void a_taper_that_changes_the_volume_is_named(void **state)
{
    // Radii 5 and 1, 10 apart. The frustum leaves the large sphere at x = 100 / 29, and the small one only caps it.
    const double x = 100.0 / 29, r = 5 - 0.4 * x, hull = 2 * PI / 3 * 126 + PI / 3 * 11.6 * 31;
    const double beam = 2 * PI / 3 * 126 + PI * (25 * x - x * x * x / 3) + PI / 3 * (10 - x) * (r * r + r + 1);
    const char *seg = "segmarch 1\nnode 1 0 0 0 5\nnode 2 10 0 0 1\nsegment 1 2\n";
    Scene *scene = parse_text("a.seg", seg).scene;
    assert_near(taper_missing_share(scene), 1 - beam / hull, 2e-4);
    scene_destroy(scene);
    convert_text("a.seg", seg, "a.3mf");
    assert_contains(last_warnings(), "a tapered beam is a frustum in 3MF");
    read_lattice("radius='1'", "<b:beam v1='0' v2='1' r1='2' r2='0.2'/>", "");
    assert_contains(warnings, "a tapered beam is a frustum in 3MF");
    read_lattice("radius='1'", "<b:beam v1='0' v2='1' r1='0.4' r2='0.2'/>", "");
    assert_string_equal(warnings, "");
}

static const char *after_3mf(const char *seg)
{
    Scene *scene = parse_text("a.seg", seg).scene;
    assert_true(scene_save(scene, scratch_path("a.3mf"), (Warnings){0}, NULL));
    scene_destroy(scene);
    LoadedScene back = scene_load(scratch_path("a.3mf"), (Warnings){0}, NULL);
    assert_null(back.left_behind);
    const char *text = serialize(back.scene, "a.seg");
    scene_destroy(back.scene);
    return text;
}

static void joints_and_the_up_axis_come_back(void **state)
{
    // The third group only touches the others.
    const char *seg = "segmarch 3\nunit mm\ngroup a\nnode 1 0 0 0 1\nnode 2 0 4 1 1\nsegment 1 2\ngroup b\nnode 3 3 4 "
                      "0 1\nsegment 2 3\n"
                      "group c\nnode 4 0 4 1 1\nnode 5 0 9 0 1\nsegment 4 5\n";
    assert_string_equal(after_3mf(seg), convert_text("a.seg", seg, "b.seg"));
    // Nodes 2, 3 and 4 are at one place, so the last segment lies on the one before.
    assert_contains(
        after_3mf("segmarch 1\nnode 1 0 0 0 1\nnode 2 4 0 0 1\nnode 3 4 0 0 1\nnode 4 4 0 0 1\nnode 5 4 3 0 1\n"
                  "segment 1 2\nsegment 2 3\nsegment 3 4\nsegment 4 5\nsegment 2 5\n"),
        "node 3 4 3 0 1\nnode 4 4 3 0 1\nsegment 1 2\nsegment 2 3\nsegment 2 4\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_beam_takes_its_own_radii_or_the_lattices),
        cmocka_unit_test(balls_are_lone_nodes_on_their_joints),
        cmocka_unit_test(components_items_and_the_unit_place_an_object),
        cmocka_unit_test(an_object_may_lie_in_another_part),
        cmocka_unit_test(what_is_not_applied_is_named_and_never_saved_over),
        cmocka_unit_test(a_broken_model_is_refused_with_the_reason),
        cmocka_unit_test(bombs_meet_a_limit),
        cmocka_unit_test(every_truncation_of_a_model_is_refused),
        cmocka_unit_test(a_lattice_comes_back_whole),
        cmocka_unit_test(writing_warns_of_what_it_changes),
        cmocka_unit_test(zip64_is_read),
        cmocka_unit_test(other_namespaces_are_ignored_unless_required),
        cmocka_unit_test(triangles_that_are_left_out_are_counted),
        cmocka_unit_test(a_taper_that_changes_the_volume_is_named),
        cmocka_unit_test(joints_and_the_up_axis_come_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
