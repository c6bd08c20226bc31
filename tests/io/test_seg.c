#include "base/allocate.h"
#include "conversion.h"
#include "round_trip.h"

static void version_1_opens_for_ever(void **state)
{
    Scene *scene = scene_load(sample_path("version_1.seg"), (Warnings){0}, NULL).scene;
    assert_non_null(scene);
    assert_true(scene->settings.blend == 0.15 && scene->viewpoint.orthographic && scene->viewpoint.target.y == 0.25);
    assert_true(scene->nodes[0].data.style.color == 0xe07a5f && scene->nodes[3].data.style.type == 3 &&
                scene->nodes[0].data.style.soma_center && !scene->nodes[1].alive);
    assert_true(scene->nodes[4].data.position.z == 0.1 + 0.2);
    assert_string_equal(
        serialize(scene, "a.seg"),
        "segmarch 1\n"
        "# Every record and key of version 1. Files like this exist, so it must open for ever: never edit it.\n"
        "# eye, target, vertical field of view\n"
        "note Traced in 2019, scale 1.0 # this is still the note\n"
        "note\n"
        "note   indented, and in UTF-8: 5 \xc2\xb5m\n"
        "blend 0.15\n"
        "camera 0 0 5 0 0.25 0 45 ortho\n"
        "node 1 0 0 0 0.3 color=e07a5f type=1\n"
        "node 2 0 0.3 0 0.3 type=1 soma=side\n"
        "node 3 0 -0.3 0 0.3 type=1 soma=side\n"
        "node 5000000000 1 0.5 -0.0025 0.1 type=3 extra=7%20a%25b from_the_future=yes\n"
        "node -7 0.1 0.2 0.30000000000000004 0\n"
        "segment 1 2\n"
        "segment 1 3\n"
        "segment 1 5000000000 weight=2 label=first%20arm\n");
    scene_destroy(scene);
}

static void comments_stay_with_their_records(void **state)
{
    Scene *scene = parse_text("a.seg", "segmarch 1 #top\n# arm\nsegment 1 2 # bone\n# ends\n\nnode 1 0 0 0 1 # hip\n"
                                       "node 2 1 0 0 1\nnode 3 2 0 0 1 # gone\n# last")
                       .scene;
    scene_set_node_alive(scene, 2, false);
    Scene *copy = scene_copy(scene);
    assert_string_equal(serialize(copy, "b.seg"),
                        "segmarch 1\n#top\n# ends\nnode 1 0 0 0 1 # hip\nnode 2 1 0 0 1\n# gone\n"
                        "# arm\nsegment 1 2 # bone\n# last\n");
    scene_destroy(copy);
    scene_destroy(scene);
}

static void a_header_alone_is_an_empty_scene(void **state)
{
    Scene *scene = parse_text("a.seg", "segmarch 1").scene;
    assert_string_equal(serialize(scene, "b.seg"), "segmarch 1\n");
    Error error;
    assert_false(scene_save(scene, scratch_path("empty.swc"), (Warnings){0}, &error));
    assert_contains(error.text, "only .seg can hold an empty scene");
    scene_destroy(scene);
}

static void the_header_must_name_this_version(void **state)
{
    assert_contains(refusal_of("a.seg", "# new\nsegmarch 4\nwidget\n"), "a.seg:2: this is .seg version 4");
    assert_contains(refusal_of("a.seg", "node 1 0 0 0 1\n"), "a.seg:1: a .seg file starts with \"segmarch 1\"");
    assert_string_equal(refusal_of("a.seg", "segmarch\n"), "a.seg:1: the version is missing");
}

static void a_broken_record_is_refused_on_its_line(void **state)
{
    const char *cases[][2] = {
        {"node 3 0 0 0 nan", "radius must be a finite number, got \"nan\""},
        {"node 3 0 1e999 0 1", "y must be a finite number, got \"1e999\""},
        {"node 3 0 0 -1.1e15 1", "z must be within the limit of 1e15"},
        {"node 3 0 0 0 -1", "radius must be 0 or more"},
        {"node 3 1,000 0 0 1", "a number has no commas"},
        {"node 3 0 0 0", "radius is missing"},
        {"node 3 0 0 0 1 2", "expected key=value, got \"2\""},
        {"node 3.5 0 0 0 1", "id must be a whole number"},
        {"node 2 0 0 0 1", "id 2 is repeated"},
        {"node 3 0 0 0 1 color=#ff0000", "color must be six hexadecimal digits with no #"},
        {"node 3 0 0 0 1 type=1 type=2", "type is given twice"},
        {"node 3 0 0 0 1 type=4000000000", "type must be a whole number that fits in 32 bits"},
        {"segment 1 9\nnode 3 0 0 0 1", "the segment names node 9, which is missing"},
        {"segment 2 2", "the segment joins node 2 to itself"},
        {"segment 2 1", "nodes 2 and 1 are joined twice"},
        {"segment 1", "the second node's id is missing"},
        {"blend -1", "blend must be 0 or more"},
        {"blend 1 2", "unexpected \"2\" at the end of the blend"},
        {"camera 0 0 5 0 0 0", "a camera is 7 finite numbers"},
        {"camera 1 1 1 1 1 1 45", "the camera's eye and target are the same point"},
        {"camera 0 0 5 0 0 0 180", "the camera's field of view must be between 0 and 180"},
        {"camera 0 0 5 0 0 0 45 fisheye", "unexpected \"fisheye\""},
        {"sphere 1", "unknown record \"sphere\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text = scratch_printf("segmarch 1\nnode 1 0 0 0 1\nnode 2 1 0 0 1\nsegment 1 2\n%s\n", cases[i][0]);
        assert_contains(refusal_of("a.seg", text), scratch_printf("a.seg:5: %s", cases[i][1]));
    }
}

static void a_repeat_is_found_between_busy_nodes_too(void **state)
{
    enum { COUNT = 40 };
    Text text = {0};
    text_append(&text, "segmarch 1\n");
    for (int a = 0; a < COUNT; a++) {
        text_printf(&text, "node %d %d 0 0 1\n", a * a, a);
        for (int b = 0; b < a; b++)
            text_printf(&text, "segment %d %d\n", b * b, a * a);
    }
    assert_string_equal(refusal_of("a.seg", text.bytes), "accepted");
    for (int a = 1; a < COUNT; a += 2)
        for (int b = 0; b < a; b += 3)
            assert_contains(refusal_of("a.seg", scratch_printf("%ssegment %d %d\n", text.bytes, a * a, b * b)),
                            "joined twice");
    text_release(&text);
}

static void edited_scenes_survive_every_format(void **state)
{
    Random random = {5};
    for (int round = 0; round < 50; round++) {
        Scene *scene = random_scene(&random, 2 + random_below(&random, 60), round % 2 ? 0.1 : 0);
        const char *fault = round_trip_scene(scene);
        uint32_t node = random_below(&random, scene->node_slots);
        while (scene->nodes[node].degree > 0)
            scene_set_segment_alive(scene, scene->nodes[node].first_segment, false);
        scene_set_node_alive(scene, node, false);
        fault = fault ? fault : round_trip_scene(scene);
        if (fault)
            fail_msg("round %d: %s", round, fault);
        scene_destroy(scene);
    }
}

static void nothing_is_saved_that_would_not_open(void **state)
{
    Scene *scene = parse_text("a.seg", "segmarch 1\ncamera 0 0 1 0 0 0 45\nnode 1 0 0 0 1\n").scene;
    assert_true(scene_add_note(scene, "a\nnode 2 0 0 0 1\r\x1b\tb", 20));
    scene->viewpoint.eye = scene->viewpoint.target;
    assert_string_equal(serialize(scene, "a.seg"), "segmarch 1\nnote a?node 2 0 0 0 1??\tb\nnode 1 0 0 0 1\n");
    assert_contains(last_warnings(), "eye and target are the same point, so it is left out");

    const char *path = scratch_write("kept.seg", "as it was");
    scene_move_node(scene, 0, (Vec3){2e15, 0, 0});
    Error error;
    assert_false(scene_save(scene, path, (Warnings){0}, &error));
    assert_contains(error.text, "past the limit of 1e15");
    assert_string_equal(scratch_read(path, NULL), "as it was");
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_opens_for_ever),
        cmocka_unit_test(comments_stay_with_their_records),
        cmocka_unit_test(a_header_alone_is_an_empty_scene),
        cmocka_unit_test(the_header_must_name_this_version),
        cmocka_unit_test(a_broken_record_is_refused_on_its_line),
        cmocka_unit_test(a_repeat_is_found_between_busy_nodes_too),
        cmocka_unit_test(edited_scenes_survive_every_format),
        cmocka_unit_test(nothing_is_saved_that_would_not_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
