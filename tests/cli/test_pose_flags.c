// Poses in files, and the flags that choose one.
#include "program.h"

#include "base/allocate.h"

static const char SAMPLE[] = SOURCE_FOLDER "/tests/io/samples/poses.seg";

static void a_file_with_poses_is_saved_as_it_was_read(void **state)
{
    assert_status(run_segmarch("convert", SAMPLE, "-o", "same.seg"), 0);
    assert_string_equal(scratch_read(scratch_path("same.seg"), NULL), scratch_read(SAMPLE, NULL));
    assert_contains(run_segmarch("convert", SAMPLE, "-o", "arm.obj").err, "poses and clips");
}

static void records_may_come_in_any_order_and_roots_are_marked(void **state)
{
    scratch_write("a.seg",
                  "segmarch 3\nclip c\nkey 0 a\npose a\nshift 2 1 0 0\nturn 2 0 1 0 5\nnode 1 0 0 0 1\nnode 2 3 0 0 2\n"
                  "segment 1 2\n");
    assert_status(run_segmarch("convert", "a.seg", "-o", "b.seg"), 0);
    assert_string_equal(
        scratch_read(scratch_path("b.seg"), NULL),
        "segmarch 3\nnode 1 0 0 0 1\nnode 2 3 0 0 2 root\nsegment 1 2\npose a\nturn 2 0 1 0 5\nshift 2 1 0 0\n"
        "clip c\nkey 0 a\n");
}

static void bad_records_are_refused_with_their_line(void **state)
{
    static const char *const cases[][2] = {
        {"pose a\nturn 7 0 0 1 5\n", "bad.seg:4: the turn names node 7, which is missing"},
        {"pose a\nturn 1 0 0 0 5\n", "bad.seg:4: a turn's axis cannot be zero"},
        {"pose a\nturn 1 0 0 1\n", "bad.seg:4: "},
        {"pose a\nshift 1 0 0 1,5\n", "bad.seg:4: a number has no commas"},
        {"pose a\nshift 1 0 0 1\nturn 1 1 0 0 3\nshift 1 0 0 1\n", "bad.seg:6: the pose shifts node 1 twice"},
        {"shift 1 0 0 1\n", "bad.seg:3: a shift must follow a pose"},
        {"pose rest\n", "bad.seg:3: a pose cannot be named \"rest\""},
        {"pose a\npose a\n", "bad.seg:4: two poses are named \"a\""},
        {"pose a\nkey 0 a\n", "bad.seg:4: a key must follow a clip"},
        {"clip c\npose a\n", "bad.seg:3: the clip \"c\" has no keys"},
        {"clip c loop=yes\n", "bad.seg:3: loop must be 0 or 1"},
        {"clip c\nkey 1 rest\n", "bad.seg:4: a clip's first key must be at 0"},
        {"clip c\nkey 0 rest\nkey 2 rest\nkey 1 rest\n", "bad.seg:6: keys must be in order of time"},
        {"clip c\nkey 0 rest\nkey 1e6 rest\n", "bad.seg:5: a key at 1000000 is past the limit"},
        {"clip c\nkey 0 sit\n", "bad.seg:4: the key names the pose \"sit\", which is missing"},
        {"pose a\nclip c loop=1\nkey 0 rest\nkey 1 a\n\n",
         "bad.seg:6: the last key of a loop must repeat its first pose"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scratch_write("bad.seg", scratch_printf("segmarch 3\nnode 1 0 0 0 1\n%s", cases[i][0]));
        assert_refused(run_segmarch("info", "bad.seg"), cases[i][1]);
    }
    scratch_write("bad.seg", "segmarch 2\npose a\n");
    assert_refused(run_segmarch("info", "bad.seg"), "start the file with \"segmarch 3\"");
}

static void convert_writes_a_pose_as_the_model(void **state)
{
    assert_status(run_segmarch("convert", SAMPLE, "-o", "pose.seg", "--pose", "aside"), 0);
    const char *text = scratch_read(scratch_path("pose.seg"), NULL);
    assert_contains(text, "node 3 2 0 1 0.2\nnode 4 2 0.2 1 0.05");
    assert_null(strstr(text, "pose"));
    assert_status(run_segmarch("convert", SAMPLE, "-o", "key.seg", "--clip", "leave", "--time", "7"), 0);
    assert_string_equal(scratch_read(scratch_path("key.seg"), NULL), text);
    assert_string_equal(run_segmarch("info", SAMPLE, "--clip", "wave", "--time", "-0.25").out,
                        run_segmarch("info", SAMPLE, "--pose", "up").out);
    scratch_write("own.seg", scratch_read(SAMPLE, NULL));
    assert_refused(run_segmarch("convert", "own.seg", "-o", "own.seg", "--pose", "up"), "would destroy its poses");
}

static void every_command_sees_a_pose_as_it_would_that_model(void **state)
{
    static const char *const calls[][4] = {{"info"},
                                           {"check"},
                                           {"repair", "-o", "out.seg"},
                                           {"shader", "-o", "out.glsl"},
                                           {"mesh", "-o", "out.stl", "--cell=0.1"},
                                           {"render", "-o", "out.png", "--size=32x24"}};
    scratch_write("arm.seg", "segmarch 3\nnode 1 0 0 0 .2\nnode 2 2 0 0 .1\nnode 3 -1 1 0 .3\nnode 4 1 1 0 .1\n"
                             "segment 1 2\nsegment 3 4\npose up\nturn 2 0 0 1 90\n");
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        const char *const *call = calls[i], *results[3];
        size_t sizes[3];
        bool writes = call[1] && strcmp(call[1], "-o") == 0;
        for (int way = 0; way < 3; way++) { // with the flag, converted to that pose, and at rest
            assert_status(run_segmarch("convert", "arm.seg", "-o", "in.seg", way == 1 ? "--pose=up" : NULL), 0);
            Outcome run =
                run_segmarch(call[0], "in.seg", way == 0 ? "--pose=up" : "--scale=1", call[1], call[2], call[3]);
            assert_true(run.status < 2);
            sizes[way] = strlen(run.out);
            results[way] = writes ? scratch_read(scratch_path(call[2]), &sizes[way]) : run.out;
        }
        assert_true(sizes[0] == sizes[1] && memcmp(results[0], results[1], sizes[0]) == 0);
        assert_true(sizes[0] != sizes[2] || memcmp(results[0], results[2], sizes[0]) != 0);
    }
}

static void wrong_flags_say_what_there_is(void **state)
{
    assert_refused(run_segmarch("check", SAMPLE, "--pose", "down"),
                   "no pose is named \"down\"; the scene has up, aside");
    assert_refused(run_segmarch("check", SAMPLE, "--clip", "wave"), "add --time");
    assert_refused(run_segmarch("check", SAMPLE, "--time", "1"), "--time needs --clip");
    assert_refused(run_segmarch("check", SAMPLE, "--pose", "up", "--clip", "wave", "--time", "1"), "not both");
}

static void repair_leaves_a_pose_as_it_looked(void **state)
{
    scratch_write("t.seg",
                  "segmarch 3\nnode 1 0 0 0 .2\nnode 2 2 0 0 .1\nnode 3 1 0 0 .1\nnode 4 1 1 0 .1\nnode 5 0 1 0 .1\n"
                  "segment 1 2\nsegment 1 5\nsegment 5 4\nsegment 4 3\npose a\nturn 2 0 1 0 90\n");
    assert_status(run_segmarch("repair", "t.seg", "-o", "joined.seg"), 0);
    assert_status(run_segmarch("convert", "joined.seg", "-o", "posed.seg", "--pose", "a"), 0);
    const char *line = strstr(scratch_read(scratch_path("posed.seg"), NULL), "node 2 ") + strlen("node 2 ");
    char *end;
    Vec3 tip = {.x = strtod(line, &end)};
    tip.y = strtod(end, &end);
    tip.z = strtod(end, &end);
    assert_near(vec3_distance(tip, (Vec3){0, 0, -2}), 0, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_with_poses_is_saved_as_it_was_read),
        cmocka_unit_test(records_may_come_in_any_order_and_roots_are_marked),
        cmocka_unit_test(bad_records_are_refused_with_their_line),
        cmocka_unit_test(convert_writes_a_pose_as_the_model),
        cmocka_unit_test(every_command_sees_a_pose_as_it_would_that_model),
        cmocka_unit_test(wrong_flags_say_what_there_is),
        cmocka_unit_test(repair_leaves_a_pose_as_it_looked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
