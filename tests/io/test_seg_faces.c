// Faces, paint, the sun and reference pictures in .seg, and what the other formats do with them.
#define _XOPEN_SOURCE 700

#include "base/allocate.h"
#include "base/warning_list.h"
#include "conversion.h"
#include "program.h"
#include "round_trip.h"
#include "scene/scale.h"
#include "scene_text.h"

#include <unistd.h>

#define NODES "node 1 0 0 0 1\nnode 2 1 0 0 1\nnode 3 0 1 0 1\n"

static Scene *load(const char *path)
{
    Error error;
    Scene *scene = scene_load(path, (Warnings){0}, &error).scene;
    if (!scene)
        fail_msg("%s", error.text);
    return scene;
}

static void a_file_with_faces_is_saved_byte_for_byte(void **state)
{
    const char *path = sample_path("faces.seg");
    Scene *scene = load(path);
    assert_true(scene->face_count == 3 && scene->groups[2].op == GROUP_PAINT && scene->settings.sun_elevation == 42.5);
    assert_true(scene_face_radius(scene, 0, 0) == 0.1 && scene_face_radius(scene, 1, 2) == 0.02);
    assert_true(!node_is_lone(&scene->nodes[3]) && node_is_lone(&scene->nodes[6]));
    assert_string_equal(serialize(scene, path), scratch_read(path, NULL));
    scene_destroy(scene);
}

static void every_record_is_saved_byte_for_byte(void **state)
{
    const char *path = sample_path("every_record.seg");
    Scene *scene = load(path);
    assert_string_equal(serialize(scene, path), scratch_read(path, NULL));
    scene_destroy(scene);
}

static void version_3_is_written_only_when_needed(void **state)
{
    const char *needs[] = {NODES "face 3 1 2\n", "group a op=paint\n", "sun 0 0\n", "reference top a.png 0 0 0 1\n"};
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        const char *text = scratch_printf("segmarch 3\n%s", needs[i]);
        assert_string_equal(convert_text("a.seg", text, "b.seg"), text);
    }
    assert_string_equal(convert_text("a.seg", "segmarch 3\n" NODES, "b.seg"), "segmarch 1\n" NODES);
    const char *old = "segmarch 2\nnode 1 0 0 0 1 op=paint face=1\ngroup a face=2 sun=3\n";
    assert_string_equal(convert_text("a.seg", old, "b.seg"), old);
}

static void faces_may_come_before_their_nodes_and_keep_their_comments(void **state)
{
    assert_string_equal(convert_text("a.seg", "segmarch 3\n# first\nface 1 2 3 # here\ngroup a\n" NODES, "b.seg"),
                        "segmarch 3\n# first\nface 1 2 3 # here\ngroup a\n" NODES);
    assert_string_equal(convert_text("a.seg", "segmarch 3\n" NODES "group a\nface 1 2 3\n", "b.seg"),
                        "segmarch 3\ngroup a\n" NODES "face 1 2 3\n");
}

static void a_broken_record_is_refused_on_its_line(void **state)
{
    const struct {
        int version;
        const char *records, *message;
    } cases[] = {
        {2, "face 1 2 3", "5: unknown record \"face\" in version 2; start the file with \"segmarch 3\""},
        {1, "sun 1 2", "5: unknown record \"sun\" in version 1"},
        {2, "group a op=paint", "5: op must be add or cut in version 2"},
        {3, "group a op=tint", "5: op must be add, cut or paint"},
        {3, "face 1 2", "5: the third node's id is missing"},
        {3, "face 1 2 9\nblend 1", "5: the face names node 9, which is missing"},
        {3, "face 1 2 1", "5: the face names node 1 twice"},
        {3, "face 1 2 3\nface 3 2 1", "6: nodes 3, 2 and 1 have a face already"},
        {3, "face 1 2 3 4", "5: a face is three nodes"},
        {3, "face 1 2 3 1 1", "5: the face's third radius is missing"},
        {3, "face 1 2 3 1 -1 1", "5: the face's second radius must be 0 or more"},
        {3, "face 1 2 3 1 1 nan", "5: the face's third radius must be a finite number"},
        {3, "face 1 2 3 1 1 1 1", "5: expected key=value"},
        {3, "face 1 2 3 0,5 1 1", "5: a number has no commas"},
        {3, "sun 0 91", "5: the sun's elevation must be from -90 to 90"},
        {3, "sun 0 0\nsun 0 0", "6: the sun is given twice"},
        {3, "reference back a.png 0 0 0 1", "5: a reference picture's view must be front, side or top"},
        {3, "reference top", "5: the picture's path is missing"},
        {3, "reference top my fox.png 0 0 0 1", "5: a blank in the picture's path is written %20"},
        {3, "reference top \"fox.png\" 0 0 0 1", "5: the picture's path has no quotes"},
        {3, "reference top art\\fox.png 0 0 0 1 opacity=50%", "5: opacity must be from 0 to 1"},
        {3, "reference top a.png 0 0 0", "5: the picture's height is missing"},
        {3, "reference top a.png 0 0 0 1 opacity=2", "5: opacity must be from 0 to 1"},
        {3, "reference top a,b.png 0 0 0 1\nreference top b.png 0 0 0 1",
         "6: the top reference picture is given twice"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text = scratch_printf("segmarch %d\n" NODES "%s\n", cases[i].version, cases[i].records);
        Error error;
        assert_null(scene_parse("a.seg", text, strlen(text), (Warnings){0}, &error).scene);
        assert_contains(error.text, scratch_printf("a.seg:%s", cases[i].message));
    }
}

static void other_formats_leave_faces_and_paint_out_with_their_nodes(void **state)
{
    Scene *scene = load(sample_path("faces.seg"));
    for (SceneFormat format = FORMAT_SEG + 1; format < FORMAT_END; format++) {
        const char *name = scratch_printf("a%s", scene_format_info(format)->type.extension);
        Text bytes = {0};
        WarningList warnings = {0};
        assert_true(scene_serialize(scene, name, &bytes, warning_list_sink(&warnings), NULL));
        Scene *copy = scene_parse(name, bytes.bytes, bytes.size, (Warnings){0}, NULL).scene;
        assert_true(copy->node_count == 3 && copy->segment_count == 2 && copy->settings.group_count == 1);
        Message line = {""};
        for (size_t at = 0; !strstr(line.text, "faces") && warning_list_next(&warnings, &at, &line);)
            continue;
        assert_contains(line.text, "paint (it is left out), faces (they are left out)");
        assert_contains(line.text, "the sun or reference pictures");
        warning_list_release(&warnings);
        text_release(&bytes);
        scene_destroy(copy);
    }
    scene_destroy(scene);
    scene = scene_from_text("a.seg", "segmarch 3\n" NODES "face 1 2 3\n");
    Error error;
    assert_false(scene_save(scene, scratch_path("a.obj"), (Warnings){0}, &error));
    assert_contains(error.text, "all that is solid is faces");
    scene_destroy(scene);
}

static void scenes_with_faces_and_paint_survive_every_format(void **state)
{
    Random random = {23};
    for (int round = 0; round < 40; round++) {
        Scene *scene = random_grouped_scene(&random, 12);
        for (uint32_t slot = 1; slot < scene->group_slots; slot++)
            scene->groups[slot].op = random_below(&random, 4) ? scene->groups[slot].op : GROUP_PAINT;
        for (int i = 0; i < 8; i++) {
            uint32_t nodes[] = {random_below(&random, 4), 4 + random_below(&random, 4), 8 + random_below(&random, 4)};
            FaceStyle style = {{random_between(&random, 0, 1), 0, 0.1},
                               (uint16_t)random_below(&random, scene->group_slots),
                               random_below(&random, 2)};
            if (scene_find_face(scene, nodes) == NO_INDEX)
                scene_add_face(scene, nodes, 0, style, NULL);
        }
        const char *fault = round_trip_scene(scene);
        if (fault)
            fail_msg("round %d: %s", round, fault);
        scene_destroy(scene);
    }
}

static const char *saved_in(const Scene *scene, const char *name)
{
    assert_true(scene_save(scene, scratch_path(name), (Warnings){0}, NULL));
    return scratch_read(scratch_path(name), NULL);
}

static void a_picture_is_named_from_wherever_the_scene_is_saved(void **state)
{
    assert_true(platform_make_folders(scratch_path("art/deep/er"), NULL));
    assert_int_equal(symlink(scratch_path("art/deep/er"), scratch_path("link")), 0);
    const char *picture = scratch_write("art/a #1 \xe9.png", "");
    Scene *scene = load(scratch_write("./art/a.seg", "segmarch 3\nreference side ./a%20%231%20%E9.png 1 2 3 4\n"));
    const char *places[][2] = {
        {"art/b.seg", ""}, {"b.seg", "art/"}, {"art/deep/b.seg", "../"}, {"link/b.seg", "../../"}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        assert_string_equal(
            saved_in(scene, places[i][0]),
            scratch_printf("segmarch 3\nreference side %sa%%20%%231%%20%%E9.png 1 2 3 4\n", places[i][1]));
        Scene *copy = load(scratch_path(places[i][0]));
        assert_true(platform_same_file(scene_text(copy, copy->settings.references[REFERENCE_SIDE].path), picture));
        scene_destroy(copy);
    }
    scene_destroy(scene);
}

static void scaling_reaches_faces_and_pictures(void **state)
{
    Scene *scene = load(sample_path("faces.seg"));
    assert_true(scene_scale(scene, 4, NULL));
    const ReferencePicture *picture = &scene->settings.references[REFERENCE_FRONT];
    assert_true(scene_face_radius(scene, 1, 2) == 0.08 && picture->height == 8 && picture->center.y == 2);
    assert_true(scene->settings.sun_azimuth == -30);
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_with_faces_is_saved_byte_for_byte),
        cmocka_unit_test(every_record_is_saved_byte_for_byte),
        cmocka_unit_test(version_3_is_written_only_when_needed),
        cmocka_unit_test(faces_may_come_before_their_nodes_and_keep_their_comments),
        cmocka_unit_test(a_broken_record_is_refused_on_its_line),
        cmocka_unit_test(other_formats_leave_faces_and_paint_out_with_their_nodes),
        cmocka_unit_test(scenes_with_faces_and_paint_survive_every_format),
        cmocka_unit_test(a_picture_is_named_from_wherever_the_scene_is_saved),
        cmocka_unit_test(scaling_reaches_faces_and_pictures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
