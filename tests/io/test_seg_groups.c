// Version 2 of .seg, and what the other formats do with what it adds.
#include "base/allocate.h"
#include "conversion.h"
#include "round_trip.h"
#include "scene_text.h"

static Scene *sample(const char *name)
{
    Scene *scene = scene_load(sample_path(name), (Warnings){0}, NULL).scene;
    assert_non_null(scene);
    return scene;
}

static const char *saved(const char *records)
{
    return convert_text("a.seg", scratch_printf("segmarch 2\n%s", records), "b.seg");
}

static void version_2_opens_for_ever(void **state)
{
    Scene *scene = sample("version_2.seg");
    assert_true(scene->settings.z_up && scene->settings.plane_count == 1 && scene->settings.planes[0].normal.z == -2 &&
                scene->settings.group_count == 4);
    assert_string_equal(scene_group_name(scene, 1), "screw hole");
    assert_string_equal(scene_group_name(scene, 2), "a=b");
    assert_true(scene->groups[1].op == GROUP_CUT && scene_group_blend(scene, 1) == 0 &&
                scene_group_blend(scene, 2) == 0.25);
    assert_true(scene->groups[2].hidden && scene->groups[2].finish == FINISH_METAL &&
                scene->nodes[4].data.style.group == 2);
    assert_true(scene_segment_radius(scene, 1, 1) == 0.2 && scene->segments[2].style.group == 2);
    assert_string_equal(
        serialize(scene, "a.seg"),
        "segmarch 2\n"
        "# Every record and key of version 2. Files like this exist, so it must open for ever: never edit it.\n"
        "up z\nblend 0.25\nplane 0 0 -2 0.85 # the base\n"
        "node 1 0 0 0 0.4\nnode 2 0 0 1 0.3 op=cut\nsegment 1 2\n"
        "# for the screw\ngroup screw%20hole op=cut blend=0 soft=0.05 # countersunk\n"
        "node 3 0 -1 1 0.1\nnode 4 0 1 1 0.1\nsegment 3 4 0.1 0.2 weight=2\n"
        "group a%3Db finish=metal color=c0c0c8 hidden=1 id_offset=100 from_the_future=yes,no\n"
        "node 105 1 1 1 0.2\nsegment 2 3\n"
        "group empty finish=matte\n");
    scene_destroy(scene);
}

static void a_file_saved_by_the_first_release_is_saved_byte_for_byte(void **state)
{
    Scene *scene = sample("saved_by_first_release.seg");
    assert_string_equal(serialize(scene, "a.seg"), scratch_read(sample_path("saved_by_first_release.seg"), NULL));
    scene_destroy(scene);
}

static void version_2_is_written_only_when_needed(void **state)
{
    assert_string_equal(saved("up y\ngroup main op=add\nnode 1 0 0 0 1\n"), "segmarch 1\nnode 1 0 0 0 1\n");
    const char *needs[] = {"up z\n",
                           "plane 1 0 0 0\n",
                           "group a\n",
                           "group main blend=0\n",
                           "group main x=1\n",
                           "group main\ngroup a\n",
                           "group a\ngroup main\n",
                           "node 1 0 0 0 0\nnode 2 0 0 0 0\nsegment 1 2 0 0\n"};
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        assert_string_equal(saved(needs[i]), scratch_printf("segmarch 2\n%s", needs[i]));
}

static void nodes_above_the_first_group_make_a_main_only_if_lone(void **state)
{
    const char *nodes = "node 1 0 0 0 1\nnode 2 1 0 0 1\n";
    assert_string_equal(saved(scratch_printf("%sgroup a\nsegment 1 2\n", nodes)),
                        scratch_printf("segmarch 2\ngroup a\n%ssegment 1 2\n", nodes));
    assert_string_equal(saved(scratch_printf("%sgroup a\n", nodes)), scratch_printf("segmarch 2\n%sgroup a\n", nodes));
    assert_contains(saved(scratch_printf("%sgroup main soft=1\nsegment 1 2\n", nodes)), "group main soft=1\nnode 1");
    assert_contains(refusal_of("a.seg", scratch_printf("segmarch 2\n%sgroup main\ngroup b\n", nodes)),
                    "a.seg:4: the group name \"main\" is repeated");
}

static void version_1_keys_stay_unknown_in_version_2(void **state)
{
    const char *records =
        "node 1 0 0 0 1 group=a op=cut hidden=1 id_offset=x\nnode 2 1 0 0 1\nsegment 1 2 group=b radius=3 blend=x\n";
    Scene *scene = scene_from_text("a.seg", records);
    assert_string_equal(serialize(scene, "b.seg"), scratch_printf("segmarch 1\n%s", records));
    SceneGroup group = {0};
    assert_true(scene_store_text(scene, "new", 3, &group.name) && scene_add_group(scene, group, NULL) == 1);
    assert_string_equal(convert_text("b.seg", serialize(scene, "b.seg"), "c.seg"),
                        scratch_printf("segmarch 2\n%sgroup new\n", records));
    scene_destroy(scene);
    assert_contains(refusal_of("a.seg", "segmarch 1\ngroup a\n"), "a.seg:2: unknown record \"group\" in version 1");
    assert_contains(refusal_of("a.seg", "segmarch 1\nsegment 1 2 1 1\n"), "a.seg:2: expected key=value");
}

static void a_broken_record_is_refused_on_its_line(void **state)
{
    const char *cases[][2] = {
        {"group b op=union", "op must be add or cut, got \"union\""},
        {"group %61", "the group name \"a\" is repeated"},
        {"group main", "the group name \"main\" is repeated"},
        {"group", "a group needs a name"},
        {"group op=cut", "a group needs a name"},
        {"group left arm", "expected key=value, got \"arm\""},
        {"group b blend=-1", "blend must be 0 or more"},
        {"group b soft=1,000", "a number has no commas"},
        {"group b soft=1 soft=2", "soft is given twice"},
        {"group b finish=shiny", "finish must be"},
        {"group b color=red", "color must be six hexadecimal digits"},
        {"group b hidden=yes", "hidden must be 0 or 1"},
        {"plane 0 0 0 1", "a plane's normal cannot be zero"},
        {"plane 0 1e-200 0 1", "a plane's normal cannot be zero"},
        {"plane 0 1 0", "the plane's distance is missing"},
        {"plane 0 1 0 1 2", "unexpected \"2\""},
        {"up x", "up must be y or z"},
        {"segment 1 3 0.5", "the segment's second radius is missing"},
        {"segment 1 3 -1 1", "the segment's first radius must be 0 or more"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text =
            scratch_printf("segmarch 2\nnode 1 0 0 0 1\nnode 2 1 0 0 1\nsegment 1 2\ngroup a\n%s\n", cases[i][0]);
        assert_contains(refusal_of("a.seg", text), scratch_printf("a.seg:6: %s", cases[i][1]));
    }
}

static void the_limits_on_groups_and_planes_are_exact(void **state)
{
    Text text = {0};
    text_append(&text, "segmarch 2\n");
    for (int i = 0; i < SCENE_MAX_PLANES; i++)
        text_printf(&text, "plane 0 1 0 %d\n", i);
    for (int i = 0; i < SCENE_MAX_GROUPS; i++)
        text_printf(&text, "group g%d\n", i);
    assert_string_equal(convert_text("a.seg", text.bytes, "b.seg"), text.bytes);
    assert_contains(refusal_of("a.seg", scratch_printf("%sgroup more\n", text.bytes)),
                    "a.seg:2010: more than the limit of 2,000 groups");
    assert_contains(refusal_of("a.seg", scratch_printf("%splane 1 0 0 0\n", text.bytes)),
                    "a.seg:2010: more than the limit of 8 planes");
    text_release(&text);
}

static void other_formats_leave_cuts_and_hidden_groups_out_and_say_so(void **state)
{
    Scene *scene = sample("version_2.seg");
    Scene *copy = parse_text("a.swc", serialize(scene, "a.swc")).scene;
    assert_string_equal(scene_outline(copy), "1>2");
    scene_destroy(copy);
    const char *names[] = {"a.swc", "a.obj", "a.csv"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        serialize(scene, names[i]);
        assert_contains(last_warnings(), "cuts (they are left out), hidden groups (they are left out)");
        assert_contains(last_warnings(), "planes");
    }
    scene_destroy(scene);
    const char *extras[] = {"group a\nsegment 1 2\n", "segment 1 2 1 2\n", "segment 1 2\nplane 0 1 0 0\n",
                            "segment 1 2\nup z\n", "segment 1 2\n"};
    for (size_t i = 0; i < COUNT_OF(extras); i++) {
        scene = scene_from_text("a.seg", scratch_printf("segmarch 2\nnode 1 0 0 0 1\nnode 2 1 0 0 1\n%s", extras[i]));
        assert_int_equal(scene_format_holds(scene, FORMAT_SWC, NULL), i + 2 >= COUNT_OF(extras));
        scene_destroy(scene);
    }
}

static void grouped_scenes_survive_every_format(void **state)
{
    Random random = {12};
    for (int round = 0; round < 50; round++) {
        Scene *scene = random_grouped_scene(&random, 2 + random_below(&random, 40));
        const char *fault = round_trip_scene(scene);
        if (fault)
            fail_msg("round %d: %s", round, fault);
        scene_destroy(scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_2_opens_for_ever),
        cmocka_unit_test(a_file_saved_by_the_first_release_is_saved_byte_for_byte),
        cmocka_unit_test(version_2_is_written_only_when_needed),
        cmocka_unit_test(nodes_above_the_first_group_make_a_main_only_if_lone),
        cmocka_unit_test(version_1_keys_stay_unknown_in_version_2),
        cmocka_unit_test(a_broken_record_is_refused_on_its_line),
        cmocka_unit_test(the_limits_on_groups_and_planes_are_exact),
        cmocka_unit_test(other_formats_leave_cuts_and_hidden_groups_out_and_say_so),
        cmocka_unit_test(grouped_scenes_survive_every_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
