// Poses and clips: the rig, the formula, and the curve between keys.
#include "scene_text.h"
#include "testing.h"

#include "base/allocate.h"
#include "scene/graph/scene_extract.h"
#include "scene/poses/posed_scene.h"
#include "scene/scale.h"
#include "scene/scene_merge.h"

#define ARM "segmarch 3\nnode 1 0 0 0 0.5\nnode 2 1 0 0 0.3\nnode 3 2 0 0 0.2\nsegment 1 2\nsegment 2 3\n"

static Vec3 place_in(const Scene *scene, Stance stance, int64_t id)
{
    Rig rig;
    assert_true(rig_build(&rig, scene));
    rig_evaluate(&rig, scene->animation, stance);
    Vec3 position = rig.frames[scene_node_with_id(scene, id)].position;
    rig_release(&rig);
    return position;
}

#define assert_posed_at(scene, id, ...)                                                                                \
    assert_near(vec3_distance(place_in(scene, stance_of_pose(0), id), (Vec3){__VA_ARGS__}), 0, 1e-10)

static int64_t parent_id(const char *text, int64_t id)
{
    Scene *scene = scene_from_text("a.seg", text);
    Rig rig;
    assert_true(rig_build(&rig, scene));
    uint32_t leader = rig_leader(&rig, scene_node_with_id(scene, id));
    int64_t parent = leader == NO_INDEX ? 0 : scene->nodes[leader].data.id;
    rig_release(&rig);
    scene_destroy(scene);
    return parent;
}

static void turns_and_shifts_are_in_the_axes_at_rest(void **state)
{
    Scene *scene =
        scene_from_text("a.seg", ARM "pose a\nshift 1 0 0 5\nturn 2 0 0 3 90\nturn 3 0 1 0 90\nshift 3 0.5 0 0\n");
    assert_posed_at(scene, 1, 0, 0, 5);
    assert_posed_at(scene, 2, 0, 1, 5);
    assert_posed_at(scene, 3, 0, 1.5, 4);
    scene_destroy(scene);
    scene = scene_from_text("a.seg", ARM "pose a\nturn 1 0 0 1e-200 180\nshift 1 1 0 0\n");
    assert_posed_at(scene, 1, 1, 0, 0);
    assert_posed_at(scene, 3, -1, 0, 0);
    scene_destroy(scene);
}

static void parents_follow_the_shortest_way_and_then_the_lower_id(void **state)
{
#define SQUARE                                                                                                         \
    "segmarch 3\nnode 1 0 0 0 1\nnode 9 1 0 0 .1\nnode 5 0 1 0 .1\nsegment 1 9\nsegment 1 5\nsegment 9 4\nsegment 5 "  \
    "4\n"
    assert_int_equal(parent_id(SQUARE "node 4 1 1 0 .1\n", 4), 5);
    assert_int_equal(parent_id(SQUARE "node 4 1.1 1 0 .1\n", 4), 9);
    assert_int_equal(parent_id(SQUARE "node 4 1 1 0 .1\nface 1 9 4\n", 4), 5);
    // Segments reach neither 6 nor 7. The way enters at the nearer, and goes on along their segment.
    const char *wing = SQUARE "node 4 1 1 0 .1\nnode 6 2 0 0 .1\nnode 7 3 1 0 .1\nsegment 6 7\nface 9 6 7\n";
    assert_int_equal(parent_id(wing, 6), 9);
    assert_int_equal(parent_id(wing, 7), 6);
}

static void loose_pieces_ride_on_what_they_rest_on(void **state)
{
    Scene *scene = scene_from_text("a.seg", ARM "node 4 1.5 0.25 0 0.1\nnode 5 1.5 0.35 0 0.02\nnode 6 9 9 9 0.1\n"
                                                "group spot op=paint\nnode 7 1.8 0 0.7 0.6\n"
                                                "pose a\nturn 3 0 0 1 90\nshift 4 0 0 1\n");
    assert_posed_at(scene, 4, 0.75, 0.5, 1);
    assert_posed_at(scene, 5, 0.65, 0.5, 1); // a pupil on that eye
    assert_posed_at(scene, 6, 9, 9, 9);
    assert_posed_at(scene, 7, 1, 0.8, 0.7); // Paint may be thicker than what it is on.
    scene_destroy(scene);
}

static void a_prop_with_a_thick_head_stays_in_the_hand(void **state)
{
#define HOLDING "segmarch 3\nnode 1 0 0 0 .5\nnode 2 1 0 0 .1\nnode 3 2 0 0 .1\nsegment 1 2\nsegment 2 3\n"
#define HANDLE "node 4 2 0 -1 .03\nnode 5 2 0 1 .03\nsegment 4 5\nsegment 5 6\npose a\nturn 3 0 0 1 90\n"
    Scene *hammer = scene_from_text("a.seg", HOLDING "node 6 2 0 1.3 .2\n" HANDLE);
    assert_posed_at(hammer, 6, 1, 1, 1.3);
    Scene *lamp_post = scene_from_text("a.seg", HOLDING "node 6 2 0 3 .6\n" HANDLE); // thicker than its holder
    assert_posed_at(lamp_post, 6, 2, 0, 3);
    Scene *ball = scene_from_text("a.seg", HOLDING "node 6 2.2 0 0 .2\npose a\nturn 3 0 0 1 90\n");
    assert_posed_at(ball, 6, 2.2, 0, 0);
    scene_destroy(hammer);
    scene_destroy(lamp_post);
    scene_destroy(ball);
}

static void paint_stays_on_a_face_that_stretches(void **state)
{
    Scene *scene =
        scene_from_text("a.seg", "segmarch 3\nnode 1 0 0 0 .02\nnode 2 3 0 0 .01\nnode 3 0 3 0 .01\n"
                                 "segment 1 2\nsegment 1 3\nface 1 2 3\ngroup spot op=paint\nnode 4 1 1 0.05 .1\n"
                                 "pose a\nturn 3 1 0 0 90\nshift 2 3 0 0\n");
    assert_posed_at(scene, 4, 2, -0.05, 1);
    scene_destroy(scene);
}

static void add_random_clip(Scene *scene, Random *random, bool shifts, bool loops)
{
    Animation *animation = scene->animation = animation_copy(NULL);
    for (uint32_t pose = 0; pose < 4; pose++) {
        assert_int_equal(animation_add_pose(animation, animation_unused_pose_name(animation, "p").text, NULL), pose);
        for (uint32_t node = 0; node < scene->node_slots; node++) {
            PoseMove move = pose_move_none(node);
            if (random_below(random, 3) == 0)
                pose_move_set(
                    &move, quat_by_degrees(vec3_normalize(random_point(random, 1)), random_between(random, -180, 180)),
                    random_point(random, shifts ? 0.3 : 0), 1);
            assert_true(pose_append_move(&animation->poses[pose], move));
        }
    }
    assert_int_equal(animation_add_clip(animation, "c", NULL), 0);
    SceneClip *clip = animation->clips;
    clip->loops = loops;
    for (size_t i = 0, count = 2 + random_below(random, 5); i < count; i++) {
        uint32_t pose = loops && i + 1 == count ? clip->keys[0].pose : random_below(random, 5) - 1;
        ClipKey key = {i > 0 ? clip_duration(clip) + random_between(random, 0.2, 1) : 0, .pose = pose};
        assert_true(clip_insert_key(clip, i, key));
    }
}

static void clips_pass_through_their_keys_with_no_jump_in_speed(void **state)
{
    enum { NODES = 20 };
    const double STEP = 1e-7;
    for (uint64_t seed = 0; seed < 60; seed++) {
        Random random = {seed};
        Scene *scene = random_grouped_scene(&random, NODES);
        add_random_clip(scene, &random, true, seed % 2);
        const SceneClip *clip = scene->animation->clips;
        Rig rigs[4];
        for (size_t i = 0; i < COUNT_OF(rigs); i++)
            assert_true(rig_build(&rigs[i], scene));
        for (const ClipKey *key = clip->keys; key < clip->keys + clip->key_count; key++) {
            for (int i = 0; i < 3; i++)
                rig_evaluate(&rigs[i], scene->animation, stance_of_clip(0, key->seconds + (i - 1) * STEP));
            rig_evaluate(&rigs[3], scene->animation, stance_of_pose(key->pose));
            for (uint32_t node = 0; node < scene->node_slots; node++) {
                Vec3 at = rigs[1].frames[node].position;
                assert_true(vec3_equal(at, rigs[3].frames[node].position));
                assert_near(vec3_distance(vec3_sub(at, rigs[0].frames[node].position),
                                          vec3_sub(rigs[2].frames[node].position, at)) /
                                STEP,
                            0, 1e-3);
            }
        }
        for (size_t i = 0; i < COUNT_OF(rigs); i++)
            rig_release(&rigs[i]);
        scene_destroy(scene);
    }
}

static void an_unshifted_node_keeps_its_distance_from_its_parent(void **state)
{
    for (uint64_t seed = 0; seed < 40; seed++) {
        Random random = {seed};
        Scene *scene = random_grouped_scene(&random, 30);
        add_random_clip(scene, &random, false, seed % 2);
        uint64_t revision = scene->journal.revision;
        PosedScene posed;
        assert_true(posed_scene_start(&posed, scene, NULL));
        for (int i = 0; i < 20; i++) {
            posed_scene_show(&posed, scene->animation, stance_of_clip(0, random_between(&random, -5, 5)));
            for (uint32_t node = 0; node < scene->node_slots; node++) {
                uint32_t parent = posed.rig.parents[node];
                if (parent != NO_INDEX)
                    assert_near(
                        vec3_distance(posed.scene->nodes[node].data.position, posed.scene->nodes[parent].data.position),
                        vec3_distance(scene->nodes[node].data.position, scene->nodes[parent].data.position), 1e-12);
            }
        }
        posed_scene_show(&posed, scene->animation, (Stance){0});
        for (uint32_t node = 0; node < scene->node_slots; node++)
            assert_true(vec3_equal(posed.scene->nodes[node].data.position, scene->nodes[node].data.position));
        assert_int_equal(scene->journal.revision, revision);
        posed_scene_release(&posed);
        scene_destroy(scene);
    }
}

static void turns_take_the_shorter_arc_and_times_wrap_or_clamp(void **state)
{
    Scene *scene = scene_from_text(
        "a.seg", ARM "pose a\nturn 2 0 0 1 170\npose b\nturn 2 0 0 1 -170\n"
                     "clip once\nkey 0 a\nkey 2 b\nclip loop loop=1\nkey 0 rest\nkey 1 a\nkey 2 a\nkey 4 rest\n");
    assert_near(vec3_distance(place_in(scene, stance_of_clip(0, 1), 2), (Vec3){-1, 0, 0}), 0, 1e-12);
    assert_true(vec3_equal(place_in(scene, stance_of_clip(0, -3), 3), place_in(scene, stance_of_pose(0), 3)));
    assert_true(vec3_equal(place_in(scene, stance_of_clip(0, 9), 3), place_in(scene, stance_of_pose(1), 3)));
    assert_true(vec3_equal(place_in(scene, stance_of_clip(1, -3.5), 3), place_in(scene, stance_of_clip(1, 8.5), 3)));
    // Two equal keys hold still.
    assert_near(vec3_distance(place_in(scene, stance_of_clip(1, 1.3), 3), place_in(scene, stance_of_pose(0), 3)), 0,
                1e-12);
    scene_destroy(scene);
}

static void poses_survive_scaling_merging_and_taking_one_group(void **state)
{
    const char *text =
        ARM "group eye\nnode 4 1.5 0.25 0 0.1\npose a\nturn 3 0 0 1 90\nshift 1 0 0 1\nclip c\nkey 0 a\n";
    Scene *files[] = {scene_from_text("a.seg", text), scene_from_text("b.seg", text)};
    Scene *eye = scene_extract_group(files[0], 1, NULL);
    assert_posed_at(eye, 4, 0.75, 0.5, 1);
    assert_true(scene_scale(files[1], 10, NULL));
    assert_posed_at(files[1], 3, 10, 10, 10);
    Scene *both = scene_merge((MergeRequest){files, (const char *[]){"a.seg", "b.seg"}, .count = 2}, NULL);
    assert_string_equal(both->animation->poses[1].name, "a_2");
    assert_string_equal(both->animation->clips[1].name, "c_2");
    assert_true(vec3_distance(place_in(both, stance_of_clip(1, 0), both->nodes[6].data.id), (Vec3){10, 10, 10}) <
                1e-10);
    scene_destroy(files[0]);
    scene_destroy(files[1]);
    scene_destroy(eye);
    scene_destroy(both);
}

static void running_out_of_memory_is_survived(void **state)
{
    Scene *scene =
        scene_from_text("a.seg", ARM "group eye\nnode 4 1.5 0.25 0 0.1\npose a\nturn 3 0 0 1 90\nclip c\nkey 0 a\n");
    for (long count = 0;; count++) {
        allocate_fail_after(count);
        Scene *eye = scene_extract_group(scene, 1, NULL);
        bool failed = allocate_fail_after(-1) < 0;
        if (eye)
            assert_posed_at(eye, 4, 0.75, 0.5, 0);
        scene_destroy(eye);
        if (!failed)
            break;
    }
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turns_and_shifts_are_in_the_axes_at_rest),
        cmocka_unit_test(parents_follow_the_shortest_way_and_then_the_lower_id),
        cmocka_unit_test(loose_pieces_ride_on_what_they_rest_on),
        cmocka_unit_test(a_prop_with_a_thick_head_stays_in_the_hand),
        cmocka_unit_test(paint_stays_on_a_face_that_stretches),
        cmocka_unit_test(clips_pass_through_their_keys_with_no_jump_in_speed),
        cmocka_unit_test(an_unshifted_node_keeps_its_distance_from_its_parent),
        cmocka_unit_test(turns_take_the_shorter_arc_and_times_wrap_or_clamp),
        cmocka_unit_test(poses_survive_scaling_merging_and_taking_one_group),
        cmocka_unit_test(running_out_of_memory_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
