// A skinned mesh, played as an engine would play it, against the posed field.
#include "skin_error.h"

#include "base/tasks/parallel.h"
#include "base/warning_list.h"
#include "io/mesh/mesh_file.h"
#include "io/scene_file.h"
#include "mesh/retopo/corners.h"
#include "program.h"
#include "scene_text.h"

static const char *warnings;

static Asset *rigged(const Scene *scene, MeshOptions options)
{
    WarningList list = {0};
    Error error;
    Asset *asset = asset_create(scene, mesh_options_for_path(".glb", (AssetOptions){options, .rig = true}),
                                (Progress){0}, warning_list_sink(&list), &error);
    if (!asset)
        fail_msg("%s", error.text);
    warnings = scratch_printf("%s", warning_list_text(&list));
    warning_list_release(&list);
    return asset;
}

// Without --rig, which parts pieces whatever the clips do.
static Asset *rigged_for_its_clips(const Scene *scene)
{
    Asset *asset =
        asset_create(scene, mesh_options_for_path(".glb", (AssetOptions){0}), (Progress){0}, (Warnings){0}, NULL);
    assert_non_null(asset);
    return asset;
}

static Scene *bat(void)
{
    return scene_load(SOURCE_FOLDER "/tests/gltf/bat.seg", (Warnings){0}, NULL).scene;
}

static SkinError error_of(const Scene *scene, MeshOptions options)
{
    Asset *asset = rigged(scene, options);
    SkinError worst;
    assert_true(measure_skin_error(scene, asset, (SkinTrial){0}, &worst));
    asset_destroy(asset);
    return worst;
}

// At the end of a clip.
static const Placing *last_motions(const Asset *asset, uint32_t clip)
{
    Placing *motions = scratch_memory(asset->skin.joint_count * sizeof *motions);
    play_sample(&asset->skin, &asset->skin.clips[clip], asset->skin.clips[clip].sample_count - 1, motions);
    return motions;
}

// At the end of the first clip, whose motions are given.
static Vec3 last_place(const Asset *asset, const Placing *motions, uint32_t vertex)
{
    const SkinClip *clip = asset->skin.clips;
    return skinned_vertex(asset, motions, morph_weights_at(&asset->skin, clip, clip->sample_count - 1), vertex);
}

// Its poses have bends of up to 50 degrees.
static void the_skin_follows_faces_loops_and_shifts(void **state)
{
    Scene *scene = bat();
    SkinError worst = error_of(scene, (MeshOptions){0});
    assert_near(worst.vertices, 0, 0.01);
    assert_near(worst.middles, 0, 0.01);
    scene_destroy(scene);
}

static void random_bends_leave_95_percent_within_1_percent(void **state)
{
    Scene *scenes[] = {bat(), scene_load(SOURCE_FOLDER "/assets/hand.seg", (Warnings){0}, NULL).scene};
    for (int i = 0; i < 2; i++) {
        assert_true(add_random_bends(scenes[i], 3, 50, 1));
        SkinError worst = error_of(scenes[i], (MeshOptions){.error = 0.01});
        assert_near(worst.within, 1, 0.05);
        assert_near(worst.within_in_sight, 1, 0.02);
        scene_destroy(scenes[i]);
    }
}

// Its arms swing through the body's round side, and a web of the blend forms and goes.
static void morph_targets_mend_what_bones_miss_at_and_between_keys(void **state)
{
    Scene *scene = bat();
    Asset *asset = rigged(scene, (MeshOptions){0});
    for (int between = 0; between < 2; between++) {
        SkinError morphed, bones;
        assert_true(measure_skin_error(scene, asset, (SkinTrial){false, between}, &morphed));
        assert_true(measure_skin_error(scene, asset, (SkinTrial){true, between}, &bones));
        assert_near(1 - morphed.within_in_sight, 0, 0.5 * (1 - bones.within_in_sight));
        assert_true(bones.within_in_sight < 1);
    }
    asset_destroy(asset);
    scene_destroy(scene);
}

// Its shoulders turn inside a thick chest, which the bones fold, and its wings sink into its flanks.
static const char IMP[] =
    "segmarch 3\nblend 0.06\nnode 1 0 0.85 0 0.2 root\nnode 2 0 1.25 0 0.19\nnode 3 0 1.48 0 0.08\n"
    "node 4 0 1.72 0 0.22\nnode 5 0.25 1.33 0 0.07\nnode 6 0.55 1.27 -0.06 0.05\nnode 7 -0.25 1.33 0 0.07\n"
    "node 8 -0.55 1.27 -0.06 0.05\nsegment 1 2\nsegment 2 3\nsegment 3 4\nsegment 2 5\nsegment 5 6\nsegment 2 7\n"
    "segment 7 8\ngroup wing blend=0\nface 1 5 6 0.015 0.015 0.015\nface 1 7 8 0.015 0.015 0.015\n"
    "pose up\nturn 5 0 0 1 50\nturn 6 0 0.5 -1 27\nturn 7 0 0 -1 50\nturn 8 0 -0.5 1 27\n"
    "pose down\nturn 4 0 0 -1 26\nturn 5 0 0 -1 12\nturn 6 0 0.5 -1 32\nclip a\nkey 0 up\nkey 0.25 down\n";

static void morph_targets_show_no_more_folds_than_bones_alone(void **state)
{
    Scene *scenes[] = {scene_from_text("a.seg", IMP),
                       scene_load(SOURCE_FOLDER "/assets/fox.seg", (Warnings){0}, NULL).scene,
                       scene_load(SOURCE_FOLDER "/assets/creature.seg", (Warnings){0}, NULL).scene};
    for (int i = 0; i < 3; i++) {
        Asset *asset = rigged(scenes[i], (MeshOptions){.error = i == 0 ? 0 : 0.01});
        const SkinClip *clip = asset->skin.clips;
        assert_true(asset->skin.morph_count > 0);
        for (uint32_t sample = 0; sample < clip->sample_count; sample += 1 + clip->sample_count / 10) {
            int bones = count_folds(asset, clip, sample, true);
            assert_in_range(count_folds(asset, clip, sample, false), 0, i == 0 && sample == 0 ? bones / 2 : bones);
        }
        asset_destroy(asset);
        scene_destroy(scenes[i]);
    }
}

// The finger swings into the body, where it stays whole and out of sight.
static void a_buried_limb_is_not_drawn_out_to_the_surface(void **state)
{
    Scene *scene =
        scene_from_text("a.seg", "segmarch 3\nnode 1 0 0 0 0.5 root\nnode 2 0 1.5 0 0.1\nnode 3 1.5 1.5 0 0.1\n"
                                 "segment 1 2\nsegment 2 3\npose in\nturn 3 0 0 1 -82\nclip a\nkey 0 rest\nkey 1 in\n");
    Asset *asset = rigged(scene, (MeshOptions){0});
    const Placing *motions = last_motions(asset, 0);
    assert_true(asset->skin.morph_count > 0);
    for (uint32_t vertex = 0; vertex < asset->mesh->report.vertices; vertex++)
        if (mesh_position(asset->mesh, vertex).x > 1.2)
            assert_near(vec3_distance(last_place(asset, motions, vertex), skinned_vertex(asset, motions, NULL, vertex)),
                        0, 0);
    asset_destroy(asset);
    scene_destroy(scene);
}

static void morph_targets_are_made_only_where_needed_and_up_to_a_limit(void **state)
{
    for (int bends = 0; bends < 2; bends++) {
        const char
            *text = "segmarch 3\nnode 1 0 0 0 0.5 root\nnode 2 1 0 0 0.5\nnode 3 2 0 0 0.5\nsegment 1 2\nsegment 2 3\n",
            *keys = "clip a\n";
        for (int pose = 0; pose <= SKIN_MAX_MORPHS; pose++) {
            text = scratch_printf("%spose p%d\nturn %d 0 1 %d 70\n", text, pose, bends ? 3 : 1, pose);
            keys = scratch_printf("%skey %g p%d\n", keys, pose / 4.0, pose);
        }
        Scene *scene = scene_from_text("a.seg", scratch_printf("%s%s", text, keys));
        Asset *asset = rigged(scene, (MeshOptions){.error = 0.03});
        assert_int_equal(asset->skin.morph_count, bends ? SKIN_MAX_MORPHS : 0);
        assert_int_equal(strstr(warnings, "bones alone") != NULL, bends);
        asset_destroy(asset);
        scene_destroy(scene);
    }
}

// At rest it is one straight tube, which needs no vertices at its joint.
static void a_straight_limb_has_the_triangles_to_bend(void **state)
{
    Scene *scene = scene_from_text("a.seg", "segmarch 3\nnode 1 0 0 0 0.1 root\nnode 2 2 0 0 0.1\nnode 3 4 0 0 0.1\n"
                                            "segment 1 2\nsegment 2 3\npose bent\nturn 3 0 0 1 50\n"
                                            "clip bend\nkey 0 rest\nkey 1 bent\n");
    assert_near(error_of(scene, (MeshOptions){0}).furthest, 0, 0.005);
    scene_destroy(scene);
}

static void the_joints_go_with_the_mesh_to_any_unit_axis_and_size(void **state)
{
    for (int i = 0; i < 4; i++) {
        Scene *scene = bat();
        scene->settings.unit = UNIT_MILLIMETRE;
        scene->settings.z_up = i % 2;
        MeshOptions options = {.error = 0.004, .fit_mm = i == 2 ? 80 : 0, .upright = i >= 2};
        assert_near(error_of(scene, options).vertices, 0, 0.01);
        scene_destroy(scene);
    }
}

static void an_eye_stays_rigid_in_its_socket(void **state)
{
    // It is near enough to the joints on both sides of it for the skin there to bend.
    Scene *scene = scene_from_text(
        "a.seg", "segmarch 3\nblend 0.1\nnode 1 0 0 0 0.3 root\nnode 2 0 0.6 0 0.3\nnode 3 0 1 0 0.3\n"
                 "node 4 0 1.5 0 0.2\nsegment 1 2\nsegment 2 3\nsegment 3 4\ngroup eye blend=0\n"
                 "node 5 0 0.8 0.26 0.1\npose nod\nturn 3 1 0 0 40\nturn 4 0 0 1 50\nclip a\nkey 0 rest\nkey 1 nod\n");
    Asset *asset = rigged(scene, (MeshOptions){0});
    const Placing *motions = last_motions(asset, 0);
    Quat nod = quat_by_degrees((Vec3){1, 0, 0}, 40);
    Vec3 neck = {0, 0.6, 0};
    uint32_t count = 0;
    for (uint32_t vertex = 0; vertex < asset->mesh->report.vertices; vertex++) {
        Vec3 p = point_in_scene(asset, mesh_position(asset->mesh, vertex));
        if (vec3_distance(p, (Vec3){0, 0.8, 0.26}) > 0.105) // The rim of the socket counts.
            continue;
        Vec3 expected = vec3_add(neck, quat_apply(nod, vec3_sub(p, neck)));
        assert_near(vec3_distance(last_place(asset, motions, vertex), expected), 0, 1e-5);
        count++;
    }
    assert_true(count > 20);
    assert_int_equal(asset->mesh->report.vertices - asset->mesh->report.triangles / 2, 2); // It is not parted.
    asset_destroy(asset);
    scene_destroy(scene);
}

// Every vertex of a colour goes where one turn about a pivot takes it, with the bones alone.
static void assert_colour_turns_rigidly(const char *text, uint32_t color, Vec3 pivot, Quat turn)
{
    Scene *scene = scene_from_text("a.seg", text);
    Asset *asset = rigged(scene, (MeshOptions){0});
    const Placing *motions = last_motions(asset, 0);
    uint32_t count = 0;
    for (const ShadedVertex *vertex = asset->shading.vertices; vertex < asset->shading.vertices + asset->shading.count;
         vertex++) {
        if (vertex->color != color)
            continue;
        Vec3 expected = vec3_add(pivot, quat_apply(turn, vec3_sub(mesh_position(asset->mesh, vertex->source), pivot)));
        assert_near(vec3_distance(skinned_vertex(asset, motions, NULL, vertex->source), expected), 0, 1e-5);
        count++;
    }
    assert_true(count > 20);
    asset_destroy(asset);
    scene_destroy(scene);
}

static void a_pupil_on_a_stalk_turns_rigidly(void **state)
{
    assert_colour_turns_rigidly(
        "segmarch 3\nnode 1 0 0 0 0.4 root\nnode 2 0 -1 0 0.2\nsegment 1 2\ngroup eye blend=0\n"
        "node 3 0 0 0.35 0.15 color=ffffff\nnode 4 0 0 0.39 0.12 color=000000\nsegment 1 3 0 0.15\n"
        "segment 3 4 0 0.12\npose aside\nturn 4 0 1 0 20\nclip a\nkey 0 rest\nkey 1 aside\n",
        0x000000, (Vec3){0, 0, 0.35}, quat_by_degrees((Vec3){0, 1, 0}, 20));
}

// The face widens threefold, and must not take the rim of the still bone along.
static void a_stretching_face_leaves_its_bones_their_shape(void **state)
{
    assert_colour_turns_rigidly(
        "segmarch 3\ngroup still blend=0 color=00ff00\nnode 1 0 0 0 0.05 root\nnode 2 0 2 0 0.05\nsegment 1 2\n"
        "group web blend=0 color=ff0000\nnode 3 0.4 2 0 0.01\nface 1 2 3 0.01 0.01 0.01\n"
        "pose wide\nshift 3 0.8 0 0\nclip a\nkey 0 rest\nkey 1 wide\n",
        0x00ff00, (Vec3){0, 0, 0}, QUAT_IDENTITY);
}

static void one_leg_never_drags_the_other(void **state)
{
    Scene *scene = scene_from_text(
        "a.seg", "segmarch 3\nnode 1 0 2 0 0.1 root\nnode 2 0.11 1 0 0.1\nnode 3 0.11 0 0 0.1\nnode 4 -0.11 1 0 0.1\n"
                 "node 5 -0.11 0 0 0.1\nsegment 1 2\nsegment 2 3\nsegment 1 4\nsegment 4 5\n"
                 "pose kick\nturn 3 1 0 0 50\nclip a\nkey 0 rest\nkey 1 kick\n");
    Asset *asset = rigged(scene, (MeshOptions){0});
    const Placing *motions = last_motions(asset, 0);
    double moved[2] = {0, 0};
    for (uint32_t vertex = 0; vertex < asset->mesh->report.vertices; vertex++) {
        Vec3 p = point_in_scene(asset, mesh_position(asset->mesh, vertex));
        if (p.y < 0.7)
            moved[p.x > 0] = max_of(moved[p.x > 0], vec3_distance(last_place(asset, motions, vertex), p));
    }
    assert_near(moved[0], 0, 1e-5);
    assert_near(moved[1], 2 * 1.1 * sin(25 * PI / 180), 0.02);
    asset_destroy(asset);
    scene_destroy(scene);
}

// It also checks that each edge has one twin.
static int euler_number(const Mesh *mesh)
{
    CornerLists lists = {0};
    assert_true(corner_lists_build(&lists, mesh));
    for (uint32_t corner = 0; corner < 3 * mesh->report.triangles; corner++) {
        uint32_t to = corner_vertex(mesh, corner_next(corner)), twins = 0;
        for (uint32_t i = lists.starts[to]; i < lists.starts[to + 1]; i++)
            twins += corner_vertex(mesh, corner_next(lists.corners[i])) == corner_vertex(mesh, corner);
        assert_int_equal(twins, 1);
    }
    corner_lists_release(&lists);
    return (int)mesh->report.vertices - (int)mesh->report.triangles / 2;
}

static double longest_edge(const Asset *asset, const Placing *motions)
{
    double longest = 0;
    for (uint32_t corner = 0; corner < 3 * asset->mesh->report.triangles; corner++)
        longest =
            max_of(longest, vec3_distance(last_place(asset, motions, corner_vertex(asset->mesh, corner)),
                                          last_place(asset, motions, corner_vertex(asset->mesh, corner_next(corner)))));
    return longest;
}

// A ball rests on a post, and the tip of a long arm is sunk in it. The arm swings 2 away.
static void a_claw_lets_go_of_a_ball_and_has_its_tip(void **state)
{
    const char *model = "segmarch 3\nnode 1 0 0 0 0.3 root\nnode 2 0 2 0 0.3\nnode 3 2 0 0 0.1\nnode 4 2 2.3 0 0.1\n"
                        "node 5 0.2 2.3 0 0.03\nsegment 1 2\nsegment 1 3\nsegment 3 4\nsegment 4 5\n"
                        "group ball\nnode 6 0 2.3 0 0.28\n";
    for (int way = 0; way < 4; way++) {
        bool is_posed = way < 2;
        Scene *scene = scene_from_text(
            "a.seg",
            scratch_printf("%s%s", model,
                           is_posed ? "pose off\nturn 5 0 0 1 -70\nclip a\nkey 0 rest\nkey 1 off\n" : "pose still\n"));
        AssetOptions options = {.mesh.cell = 0.04, .most_triangles = way == 1 ? 2000 : 0, .rig = way == 2};
        Asset *asset = asset_create(scene, mesh_options_for_path(".glb", options), (Progress){0}, (Warnings){0}, NULL);
        assert_int_equal(euler_number(asset->mesh), way == 3 ? 0 : 2); // The arm closes a loop until it is parted.
        assert_true(way != 1 || asset->mesh->report.triangles <= 2000);
        if (is_posed) {
            const Placing *motions = last_motions(asset, 0);
            Vec3 tip =
                vec3_add((Vec3){2, 2.3, 0}, quat_apply(quat_by_degrees((Vec3){0, 0, 1}, -70), (Vec3){-1.83, 0, 0}));
            double nearest = INFINITY;
            for (uint32_t vertex = 0; vertex < asset->mesh->report.vertices; vertex++)
                nearest = min_of(nearest, vec3_distance(last_place(asset, motions, vertex), tip));
            assert_near(nearest, 0, 0.03);
            assert_near(longest_edge(asset, motions), 0, way == 1 ? 1.5 : 0.3);
        }
        asset_destroy(asset);
        scene_destroy(scene);
    }
}

// The staff tilts about the hand, but its root gets there in a straight line.
static void a_staff_that_leaves_the_hand_only_between_keys_stays_straight(void **state)
{
    Scene *scene = scene_from_text(
        "a.seg", "segmarch 3\nnode 1 0 0 0 0.1 root\nnode 2 2 0 0 0.1\nsegment 1 2\ngroup staff color=ff0000\n"
                 "node 3 2 0 -3 0.04 root\nnode 4 2 0 3 0.04\nsegment 3 4\n"
                 "pose up\nturn 3 1 0 0 50\nshift 3 0 2.298 1.072\nclip a\nkey 0 rest\nkey 1 up\n");
    Vec3 root = {2, 1.149, -2.464}, along = quat_apply(quat_by_degrees((Vec3){1, 0, 0}, 25), (Vec3){0, 0, 1});
    Asset *asset = rigged_for_its_clips(scene);
    const SkinClip *clip = asset->skin.clips;
    uint32_t middle = clip->sample_count / 2, count = 0;
    Placing *motions = scratch_memory(asset->skin.joint_count * sizeof *motions);
    play_sample(&asset->skin, clip, middle, motions);
    for (size_t i = 0; i < asset->shading.count; i++) {
        if (asset->shading.vertices[i].color != 0xff0000)
            continue;
        Vec3 p = skinned_vertex(asset, motions, morph_weights_at(&asset->skin, clip, middle),
                                asset->shading.vertices[i].source);
        assert_near(vec3_length(vec3_across(vec3_sub(p, root), along)), 0, 0.05);
        count++;
    }
    assert_true(count > 20);
    asset_destroy(asset);
    scene_destroy(scene);
}

// A plane leaves little of it to mesh.
static Scene *chain(uint32_t count)
{
    Scene *scene = scene_from_text("a.seg", "segmarch 2\nplane 1 0 0 3\nnode 1 0 0 0 1\n");
    for (uint32_t node = 1; node < count; node++)
        add_segment(scene, node - 1, add_node(scene, (Vec3){2.0 * node, 0, 0}, 1));
    return scene;
}

static void a_scene_past_the_limit_on_joints_exports_without_a_skin(void **state)
{
    for (uint32_t over = 0; over < 2; over++) {
        Scene *scene = chain(ARMATURE_MAX_JOINTS - 1 + over);
        Asset *asset = rigged(scene, (MeshOptions){0});
        assert_int_equal(asset->skin.joint_count, over ? 0 : ARMATURE_MAX_JOINTS);
        assert_int_equal(strstr(warnings, "no skin or animation, as its 4097 joints") != NULL, over);
        assert_true(asset->mesh->report.triangles > 0);
        asset_destroy(asset);
        scene_destroy(scene);
    }
}

static void clips_past_the_limit_on_samples_are_refused_before_meshing(void **state)
{
    Scene *scene = chain(4000);
    assert_true(add_random_bends(scene, 1, 1, 0));
    for (uint32_t key = 2; key < 50; key++)
        assert_true(clip_insert_key(scene->animation->clips, key, (ClipKey){10.0 * key, .pose = 0}));
    Error error;
    assert_null(
        asset_create(scene, mesh_options_for_path(".glb", (AssetOptions){0}), (Progress){0}, (Warnings){0}, &error));
    assert_contains(error.text, "the limit of 20,000,000");
    scene_destroy(scene);
}

// Only the last allocations, since the mesher's have a test of their own.
static void running_out_of_memory_is_an_error(void **state)
{
    Scene *scene =
        scene_from_text("a.seg", "segmarch 3\nnode 1 0 0 0 0.5 root\nnode 2 1 0 0 0.5\nnode 3 2 0 0 0.5\nsegment 1 2\n"
                                 "segment 2 3\npose p\nturn 3 0 0 1 80\nclip a\nkey 0 rest\nkey 1 p\n");
    AssetOptions options = mesh_options_for_path(".glb", (AssetOptions){.mesh.cell = 0.4});
    parallel_set_thread_count(1);
    allocate_fail_after(1000000);
    asset_destroy(asset_create(scene, options, (Progress){0}, (Warnings){0}, NULL));
    for (long allowed = 1000000 - allocate_fail_after(-1) - 80, left = -1; left < 0; allowed++) {
        Error error;
        allocate_fail_after(allowed);
        Asset *asset = asset_create(scene, options, (Progress){0}, (Warnings){0}, &error);
        left = allocate_fail_after(-1);
        if (asset)
            assert_true(asset->skin.morph_count > 0);
        else
            assert_contains(error.text, "memory");
        asset_destroy(asset);
    }
    parallel_set_thread_count(0);
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_skin_follows_faces_loops_and_shifts),
        cmocka_unit_test(random_bends_leave_95_percent_within_1_percent),
        cmocka_unit_test(morph_targets_mend_what_bones_miss_at_and_between_keys),
        cmocka_unit_test(morph_targets_show_no_more_folds_than_bones_alone),
        cmocka_unit_test(a_buried_limb_is_not_drawn_out_to_the_surface),
        cmocka_unit_test(morph_targets_are_made_only_where_needed_and_up_to_a_limit),
        cmocka_unit_test(a_straight_limb_has_the_triangles_to_bend),
        cmocka_unit_test(the_joints_go_with_the_mesh_to_any_unit_axis_and_size),
        cmocka_unit_test(an_eye_stays_rigid_in_its_socket),
        cmocka_unit_test(a_pupil_on_a_stalk_turns_rigidly),
        cmocka_unit_test(a_stretching_face_leaves_its_bones_their_shape),
        cmocka_unit_test(one_leg_never_drags_the_other),
        cmocka_unit_test(a_claw_lets_go_of_a_ball_and_has_its_tip),
        cmocka_unit_test(a_staff_that_leaves_the_hand_only_between_keys_stays_straight),
        cmocka_unit_test(a_scene_past_the_limit_on_joints_exports_without_a_skin),
        cmocka_unit_test(clips_past_the_limit_on_samples_are_refused_before_meshing),
        cmocka_unit_test(running_out_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
