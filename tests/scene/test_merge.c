// Several files as one scene, and groups taken out again.
#include "base/allocate.h"
#include "base/warning_list.h"
#include "program.h"
#include "scene/graph/scene_extract.h"
#include "scene/group_names.h"
#include "scene/scene_merge.h"
#include "scene_text.h"

static const char *warned;

static Scene *seg(const char *records)
{
    return scene_from_text("a.seg", scratch_printf("segmarch 2\n%s", records));
}

static Scene *merged(const char *first, const char *second, const char *second_path)
{
    Scene *files[] = {seg(first), seg(second)};
    WarningList warnings = {0};
    Scene *scene = scene_merge(
        (MergeRequest){files, (const char *[]){"cells/a.swc", second_path}, 2, true, warning_list_sink(&warnings)},
        NULL);
    warned = scratch_printf("%s", warning_list_text(&warnings));
    warning_list_release(&warnings);
    assert_non_null(scene);
    scene_destroy(files[0]);
    scene_destroy(files[1]);
    return scene;
}

#define STICK "node 1 0 0 0 1\nnode 2 4 0 0 1\nsegment 1 2\n"
#define HOLE "group hole op=cut\nnode 3 2 0 0 0.5\n"

static void each_file_gets_a_group_a_colour_and_its_own_ids_back(void **state)
{
    Scene *scene =
        merged("note first\nblend 0.5\n" STICK, "note second\n" STICK "node 3 1 1 1 1 k=v # lone\n", "other/a.seg");
    assert_string_equal(scene_to_text(scene),
                        "segmarch 2\nnote [a]\nnote first\nnote [a-2]\nnote second\nblend 0.5\n"
                        "group a color=e8743b\n" STICK "group a-2 blend=0 color=3f9be0 id_offset=10\n"
                        "node 11 0 0 0 1\nnode 12 4 0 0 1\nnode 13 1 1 1 1 k=v # lone\nsegment 11 12\n");
    assert_string_equal(warned, "");
    assert_int_equal(scene_own_id(scene, 3, 1), 2);
    Scene *alone = scene_extract_group(scene, 1, NULL);
    assert_string_equal(scene_to_text(alone),
                        "segmarch 2\nnote second\nblend 0.5\ngroup a-2 blend=0 color=3f9be0\n"
                        "node 1 0 0 0 1\nnode 2 4 0 0 1\nnode 3 1 1 1 1 k=v # lone\nsegment 1 2\n");
    scene_destroy(alone);
    scene_destroy(scene);
}

static void ids_change_only_when_they_clash_however_large(void **state)
{
    Scene *scene = merged("node 1 0 0 0 1\nnode 9 0 0 0 1\n", "node 5 0 0 0 1\n", "b.swc");
    assert_string_equal(scene_outline(scene), "1 5 9");
    scene_destroy(scene);
    const char *extreme =
        "node 9223372036854775807 0 0 0 1\nnode -9223372036854775807 0 0 0 1\nnode -9 0 0 0 1\nnode 1 0 0 0 1\n";
    scene = merged(extreme, extreme, "b.swc");
    Scene *reread = scene_from_text("a.seg", scene_to_text(scene)); // The reader refuses a repeated id.
    for (uint32_t node = 0; node < 4; node++)
        assert_true(scene_own_id(reread, 4 + node, 1) == reread->nodes[node].data.id);
    scene_destroy(reread);
    scene_destroy(scene);
}

static void a_file_is_never_carved_by_another_in_silence(void **state)
{
    Scene *scene = merged(STICK, STICK HOLE, "b.seg");
    assert_string_equal(scene_group_name(scene, scene->settings.group_order[1]), "b/hole");
    assert_false(scene->groups[group_find(scene, "b/hole")].has_color);
    assert_true(defined_field(scene, (Vec3){2, 0, 0}) < 0);
    assert_string_equal(warned, "");
    scene_destroy(scene);
    const char *cases[][3] = {{STICK HOLE, STICK HOLE, "b.seg: its cuts may carve"},
                              {STICK, HOLE, "b.seg: its cuts may carve"},
                              {STICK, "plane 1 0 0 3\n" STICK, "b.seg: its planes cut the other files"},
                              {"plane 1 0 0 3\n" STICK, STICK, "b.seg: the scene's planes cut this file"},
                              {"plane 1 0 0 3\n" STICK, "plane 1 0 0 3\nplane 0 1 0 2\n" STICK, ""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scene_destroy(merged(cases[i][0], cases[i][1], "b.seg"));
        assert_contains(warned, cases[i][2]);
        assert_int_equal(!warned[0], !cases[i][2][0]);
    }
}

static void a_file_with_no_radii_can_be_seen_beside_one_that_has_them(void **state)
{
    Scene *scene = merged("node 1 0 0 0 0\nnode 2 1 0 0 0\nsegment 1 2\n", STICK, "b.swc");
    assert_int_equal(scene->nodes_with_radius, 4);
    assert_contains(warned, "cells/a.swc: no radii");
    scene_destroy(scene);
}

static void a_shared_node_goes_with_each_of_its_groups(void **state)
{
    Scene *scene = seg(STICK "group hand hidden=1\nnode 3 5 0 0 1\nsegment 2 3 0.1 0.2\n");
    Scene *hand = scene_extract_group(scene, 1, NULL);
    assert_string_equal(scene_to_text(hand),
                        "segmarch 2\ngroup hand\nnode 2 4 0 0 1\nnode 3 5 0 0 1\nsegment 2 3 0.1 0.2\n");
    scene_destroy(hand);
    scene_destroy(scene);
}

static void adding_without_memory_changes_nothing(void **state)
{
    Scene *file = seg("note n\nplane 0 1 0 9\n" STICK HOLE "# end\n");
    bool ok = false;
    for (long count = 0; !ok; count++) {
        Scene *scene = seg(STICK);
        Error error = {""};
        allocate_fail_after(count);
        ok = scene_add_file(scene, file, "b.seg", (Warnings){0}, &error);
        assert_int_equal(allocate_fail_after(-1) >= 0, ok);
        assert_contains(ok ? scene_to_text(scene) : error.text, ok ? "group b/hole op=cut" : "b.seg: out of memory");
        if (!ok)
            assert_string_equal(scene_to_text(scene), "segmarch 1\n" STICK);
        scene_destroy(scene);
    }
    scene_destroy(file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_file_gets_a_group_a_colour_and_its_own_ids_back),
        cmocka_unit_test(ids_change_only_when_they_clash_however_large),
        cmocka_unit_test(a_file_is_never_carved_by_another_in_silence),
        cmocka_unit_test(a_file_with_no_radii_can_be_seen_beside_one_that_has_them),
        cmocka_unit_test(a_shared_node_goes_with_each_of_its_groups),
        cmocka_unit_test(adding_without_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
