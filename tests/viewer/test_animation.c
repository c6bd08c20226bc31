// Poses in the editor: gestures set turns, and the model stays as it is.
#include "sculptor.h"

#include "scene/poses/posed_scene.h"
#include "viewer/animation/posing.h"

// A trunk, two arms with hands of two fingers, and a ring on each forearm.
#define FIGURE                                                                                                         \
    "segmarch 3\nnode 1 0 0 0 .5 root\nnode 2 0 2 0 .3\nsegment 1 2\n"                                                 \
    "node 3 1 2 0 .1\nnode 4 2 1.5 0 .1\nnode 5 3 2 0 .1\nnode 6 3.5 2.5 .3 .05\nnode 7 3.5 1.6 -.2 .05\n"             \
    "segment 2 3\nsegment 3 4\nsegment 4 5\nsegment 5 6\nsegment 5 7\nnode 8 2.5 1.85 0 .04 root\n"                    \
    "node 13 -1 2 0 .1\nnode 14 -2 1.5 0 .1\nnode 15 -3 2 0 .1\nnode 16 -3.5 2.5 .3 .05\nnode 17 -3.5 1.6 -.2 .05\n"   \
    "segment 2 13\nsegment 13 14\nsegment 14 15\nsegment 15 16\nsegment 15 17\nnode 18 -2.5 1.85 0 .04 root\n"

static void run(Action action)
{
    editor_perform(&editor, action);
    assert_true(editor_refresh(&editor, NULL));
}

static const char *model_text(void)
{
    return scene_to_text(editor_model(&editor)->scene);
}

static const char *poses_text(void)
{
    const char *first = strstr(model_text(), "pose ");
    return first ? first : "";
}

static size_t count_of(const char *text, const char *word)
{
    size_t count = 0;
    for (; (text = strstr(text, word)); text++)
        count++;
    return count;
}

static void a_swing_is_one_turn_and_one_step(void **state)
{
    open_text("a.seg", FIGURE);
    const char *model = model_text();
    run(ACTION_NEW_POSE);
    select_nodes(3);
    enter("OZ90");
    assert_string_equal(poses_text(), "pose pose_1\nturn 4 0 0 1 90\n");
    assert_non_null(strstr(model_text(), strstr(model, "node")));
    assert_at(5, 1, 4, 0);
    assert_at(8, 1.15, 3.5, 0);
    select_nodes(1);
    enter("OY-30");
    enter("GY.5");
    assert_string_equal(poses_text(), "pose pose_1\nshift 1 0 0.5 0\nturn 2 0 -1 0 30\nturn 4 0 0 1 90\n");
    run(ACTION_SHOW_MODEL);
    assert_at(5, 3, 2, 0);
    for (int i = 0; i < 3; i++)
        run(ACTION_UNDO);
    assert_string_equal(poses_text(), "pose pose_1\n");
    assert_true(editor_is_posed(&editor)); // What undo changes is shown.
    run(ACTION_UNDO);
    assert_false(editor_is_posed(&editor));
    assert_string_equal(model_text(), model);
}

static void a_drag_ends_where_it_showed_and_shifts_nothing(void **state)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        Random random = {seed};
        open_text("a.seg", FIGURE);
        run(ACTION_NEW_POSE);
        for (int drag = 0; drag < 6; drag++) {
            static const int ids[] = {3, 4, 5, 6, 14, 15, 17};
            editor.session.mirror = random_below(&random, 3) == 0;
            select_nodes(ids[random_below(&random, COUNT_OF(ids))]);
            hands_key(&editor, random_below(&random, 3) ? 'G' : 'O', 0);
            hands_move(&editor, at(random_between(&random, -4, 4), random_between(&random, -4, 4)));
            hands_wheel(&editor, random_below(&random, 2));
            Scene *shown = scene_copy(editor.session.scene);
            hands_key(&editor, KEY_ENTER, 0);
            for (uint32_t i = 0; i < shown->node_slots; i++)
                assert_near(vec3_distance(shown->nodes[i].data.position, edit_session_position(&editor.session, i)), 0,
                            1e-7);
            scene_destroy(shown);
        }
        assert_null(strstr(poses_text(), "shift"));
        assert_null(strstr(poses_text(), "turn 8 "));
    }
}

static void the_mirror_finds_twins_in_a_lopsided_pose(void **state)
{
    open_text("a.seg", FIGURE "pose a\nturn 2 0 0 1 40\n");
    run(ACTION_NEXT_POSE);
    run(ACTION_MIRROR);
    Vec3 before = node(15).position;
    select_nodes(4);
    hands_key(&editor, 'O', 0);
    hands_type(&editor, "z25");
    assert_true(vec3_distance(node(15).position, before) > 0.1);
    hands_key(&editor, KEY_ESCAPE, 0);
    assert_true(vec3_equal(node(15).position, before));
    enter("OZ25");
    assert_string_equal(poses_text(), "pose a\nturn 2 0 0 1 40\nturn 5 0 0 1 25\nturn 15 0 0 -1 25\n");
}

static void selected_twins_move_in_a_pose_as_they_do_at_rest(void **state)
{
    static const struct {
        int ids[15];
        const char *keys;
    } cases[] = {
        {{6, 16}, "GX.5"},  {{16, 6}, "GX.5"},        {{15, 16, 17, 5, 6, 7}, "OX30"},
        {{8, 18}, "GX.25"}, {{16, 7, 17, 6}, "GX.5"}, {{2, 3, 4, 5, 6, 7, 8, 13, 14, 15, 16, 17, 18, 1}, "GY1"}};
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        Scene *results[2];
        for (int posed = 0; posed < 2; posed++) {
            open_text("a.seg", FIGURE);
            if (posed)
                run(ACTION_NEW_POSE);
            run(ACTION_MIRROR);
            editor.session.posing = i % 2;
            select_ids(cases[i / 2].ids);
            enter(cases[i / 2].keys);
            results[posed] = scene_copy(editor.session.scene);
        }
        for (uint32_t slot = 0; slot < results[0]->node_slots; slot++)
            if (vec3_distance(results[0]->nodes[slot].data.position, results[1]->nodes[slot].data.position) > 1e-7)
                fail_msg("case %zu: node %d differs", i, (int)results[0]->nodes[slot].data.id);
        scene_destroy(results[0]);
        scene_destroy(results[1]);
    }
}

static void a_flipped_pose_is_the_mirror_image_wherever_the_root_is(void **state)
{
    for (int root_is_aside = 0; root_is_aside < 2; root_is_aside++) {
        open_text("a.seg", FIGURE
                  "pose a\nturn 2 1 2 3 40\nshift 1 .1 .2 .3\nturn 4 0 1 1 -70\nturn 17 1 0 0 20\nshift 8 0 .1 0\n");
        select_nodes(root_is_aside ? 4 : 1);
        run(ACTION_SET_ROOT);
        run(ACTION_NEXT_POSE);
        Scene *before = scene_copy(editor.session.scene);
        run(ACTION_COPY_POSE);
        run(ACTION_FLIP_POSE);
        for (const Node *old = before->nodes; old < before->nodes + before->node_slots; old++) {
            int64_t id = old->data.id, twin = id < 3 ? id : id < 10 ? id + 10 : id - 10;
            assert_near(vec3_distance(node(twin).position, mirror_point(old->data.position)), 0, 1e-9);
        }
        scene_destroy(before);
        assert_int_equal(count_of(poses_text(), "pose a"), 2);
    }
}

static void ctrl_stands_a_foot_on_the_ground(void **state)
{
    open_text("a.seg", "segmarch 3\nnode 1 0 2 0 .5 root\nnode 2 .8 .5 0 .2\nnode 3 0 -1 0 .1\nnode 4 .5 -1.2 0 .15\n"
                       "segment 1 2\nsegment 2 3\nsegment 3 4\ngroup hole op=cut\nnode 5 3 -3 0 1\n");
    run(ACTION_NEW_POSE);
    select_nodes(3);
    hands_move(&editor, at(0, -1));
    hands_key(&editor, 'G', 0);
    hands_hold(&editor, WITH_CTRL);
    const double places[][2] = {{-0.6, -1.3}, {0.7, -1}, {-0.3, -3}, {0.2, -0.95}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        hands_move(&editor, at(places[i][0], places[i][1]));
        assert_int_equal(editor.transform.snap.kind, SNAP_GROUND);
        assert_near(min_of(node(3).position.y - 0.1, node(4).position.y - 0.15), -1.35, 1e-6);
        assert_near(node(3).position.x, places[i][0], 1e-6);
    }
    hands_move(&editor, at(4, -1.3)); // out of reach
    assert_int_equal(editor.transform.snap.kind, SNAP_NONE);
    hands_move(&editor, at(-1, 0.5));
    assert_int_equal(editor.transform.snap.kind, SNAP_GRID);
}

static void modelling_waits_for_the_model(void **state)
{
    open_text("a.seg", FIGURE "pose a\nturn 4 0 0 1 90\n");
    const char *text = model_text();
    run(ACTION_NEXT_POSE);
    for (const Binding *row = bindings; row < bindings + binding_count; row++) {
        if (!row->action || binding_works_in_poses(row))
            continue;
        select_nodes(4, 5);
        run(row->action);
        assert_told("is for the model");
        assert_int_equal(editor.mode, MODE_IDLE);
    }
    // Whatever reaches the copy some other way is taken back.
    history_remove_node(&editor.session.history, scene_node_with_id(editor.session.scene, 7));
    editor_commit(&editor, "Delete");
    hands_move(&editor, at(0, 0));
    assert_int_equal(editor.session.scene->node_count, 14);
    assert_string_equal(model_text(), text);
    select_nodes(4);
    run(ACTION_PIN); // Pins belong to the model, and are set from a pose too.
    assert_non_null(strstr(model_text(), "node 4 2 1.5 0 0.1 pinned"));
    assert_at(5, 1, 4, 0);
}

static void playing_changes_nothing_and_a_drag_between_keys_adds_one(void **state)
{
    open_text("a.seg", FIGURE "pose a\nturn 4 0 0 1 90\n");
    run(ACTION_NEW_CLIP);
    assert_non_null(strstr(model_text(), "clip clip_1 loop=1\nkey 0 rest\nkey 0.5 a\nkey 1 rest\n"));
    const EditSession *model = editor_model(&editor);
    uint64_t revision = model->scene->journal.revision, history = history_state(&model->history);
    hands_key(&editor, ' ', 0);
    posing_advance(&editor, 100);
    posing_advance(&editor, 107.25);
    assert_at(5, 1 + sqrt(2), 2 + sqrt(2), 0);
    assert_true(model->scene->journal.revision == revision && history_state(&model->history) == history);
    select_nodes(14);
    enter("OZ10");
    assert_false(editor.posing.playing);
    assert_non_null(strstr(model_text(), "pose clip_1_1\nturn 4 0 0 1 45\nturn 15 0 0 1 10\n"));
    assert_non_null(strstr(model_text(), "key 0 rest\nkey 0.25 clip_1_1\nkey 0.5 a\n"));
    run(ACTION_UNDO);
    assert_int_equal(history_state(&model->history), history);
}

#define BENT                                                                                                           \
    "pose a\nturn 2 1 2 3 40\nshift 1 .1 .2 .3\nturn 4 0 1 1 -70\nturn 5 1 0 .2 50\nturn 6 0 0 1 30\nturn 15 1 1 0 "   \
    "20\n"

static Scene *in_first_pose(void)
{
    Scene *scene = scene_copy(editor_model(&editor)->scene);
    assert_true(scene_apply_stance(scene, stance_of_pose(0), NULL));
    return scene;
}

static Vec3 place_in(const Scene *scene, int64_t id)
{
    return scene->nodes[scene_node_with_id(scene, id)].data.position;
}

static void editing_the_model_leaves_a_pose_as_it_looked(void **state)
{
    static const struct {
        Action action;
        int ids[6];
    } edits[] = {{ACTION_SPLIT, {4, 5}}, {ACTION_SPLIT, {2, 3, 4}},        {ACTION_DELETE, {4}},
                 {ACTION_DELETE, {1}},   {ACTION_SMOOTH, {2, 3, 4, 5, 6}}, {ACTION_DISSOLVE, {4}},
                 {ACTION_SET_ROOT, {6}}, {ACTION_SET_ROOT, {15}}};
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        open_text("a.seg", FIGURE BENT);
        const char *text = model_text();
        Scene *before = in_first_pose();
        select_ids(edits[i].ids);
        run(edits[i].action);
        assert_string_not_equal(model_text(), text);
        Scene *after = in_first_pose();
        for (uint32_t slot = 0; slot < after->node_slots; slot++) {
            Vec3 p = after->nodes[slot].data.position;
            if (after->nodes[slot].alive && slot < before->node_slots) {
                assert_near(vec3_distance(p, before->nodes[slot].data.position), 0, 1e-9);
            } else if (after->nodes[slot].alive) {
                double nearest = INFINITY;
                for (int id = 2; id < 6; id++)
                    nearest = min_of(nearest, distanceToSegment(p, place_in(before, id), place_in(before, id + 1)));
                assert_near(nearest, 0, edits[i].action == ACTION_SMOOTH ? 0.25 : 1e-9);
            }
        }
        scene_destroy(before);
        scene_destroy(after);
        run(ACTION_UNDO);
        assert_string_equal(model_text(), text);
    }
}

static void a_figure_takes_its_poses_along_when_it_is_turned_flipped_or_scaled(void **state)
{
    static const char *const gestures[] = {"OY70", "S2", NULL};
    for (size_t i = 0; i < COUNT_OF(gestures); i++) {
        open_text("a.seg", FIGURE BENT "shift 8 0 .05 0\n");
        Scene *before = in_first_pose();
        Vec3 root = node(1).position;
        run(ACTION_SELECT_ALL);
        if (gestures[i])
            enter(gestures[i]);
        else
            run(ACTION_FLIP);
        Scene *after = in_first_pose();
        for (uint32_t slot = 0; slot < before->node_slots; slot++) {
            Vec3 offset = vec3_sub(before->nodes[slot].data.position, root);
            offset = i == 0   ? quat_apply(quat_by_degrees((Vec3){0, 1, 0}, 70), offset)
                     : i == 1 ? vec3_scale(offset, 2)
                              : mirror_point(offset);
            assert_near(vec3_distance(after->nodes[slot].data.position, vec3_add(node(1).position, offset)), 0, 1e-8);
        }
        scene_destroy(before);
        scene_destroy(after);
    }
}

static void a_new_claw_follows_its_foot(void **state)
{
    open_text("a.seg", FIGURE "pose a\nturn 4 0 0 1 90\n");
    select_nodes(5);
    enter("EX1");
    run(ACTION_NEXT_POSE);
    assert_at(19, 1, 5, 0);
}

// The right hand's fingers are webbed, and the left's are not.
#define WEBBED FIGURE "face 5 6 7\n"

static void faces_strokes_and_paint_ride_into_a_pose(void **state)
{
    open_text("a.seg", WEBBED "pose a\nturn 4 0 0 1 90\nturn 6 0 0 1 25\n");
    uint32_t first_new = editor.session.scene->node_slots;
    hands_double_click(&editor, at(3.37, 2.03)); // splits the face
    assert_int_equal(editor.session.scene->face_count, 3);
    perform(ACTION_BRUSH);
    hands_click(&editor, at(1.5, 1.75));
    uint32_t first_sketched = editor.session.scene->node_slots;
    assert_true(first_sketched > first_new + 1);
    perform(ACTION_SKETCH);
    hands_drag(&editor, at(2, 1.5), at(2, 0));
    assert_true(editor.session.scene->node_slots > first_sketched);
    Scene *posed = in_first_pose();
    const Scene *model = editor.session.scene;
    Vec3 a = place_in(posed, 5), b = place_in(posed, 6), c = place_in(posed, 7);
    Vec3 middle = posed->nodes[first_new].data.position, normal = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
    assert_near(vec3_dot(vec3_sub(middle, a), normal), 0, 1e-9);
    assert_true(vec3_distance(middle, a) < 0.6);
    for (uint32_t slot = first_new + 1; slot < model->node_slots; slot++) {
        Vec3 p = model->nodes[slot].data.position, turned = {1 - (p.y - 2), 2 + (p.x - 1), p.z};
        assert_true(!model->nodes[slot].alive || vec3_distance(posed->nodes[slot].data.position, turned) < 1e-9);
    }
    scene_destroy(posed);
}

// The hand is brought to the ring on the other arm, which a gesture in the model would then take along.
static void a_limb_does_not_pick_up_what_it_touches_in_a_pose(void **state)
{
    open_text("a.seg", FIGURE "pose a\nshift 15 5.5 -0.1 0\n");
    run(ACTION_NEXT_POSE);
    Vec3 ring = node(8).position;
    select_nodes(13);
    enter("OZ40");
    assert_true(vec3_equal(node(8).position, ring));
    assert_null(strstr(poses_text(), "shift 8"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_swing_is_one_turn_and_one_step),
        TEST(a_drag_ends_where_it_showed_and_shifts_nothing),
        TEST(the_mirror_finds_twins_in_a_lopsided_pose),
        TEST(selected_twins_move_in_a_pose_as_they_do_at_rest),
        TEST(a_flipped_pose_is_the_mirror_image_wherever_the_root_is),
        TEST(ctrl_stands_a_foot_on_the_ground),
        TEST(modelling_waits_for_the_model),
        TEST(playing_changes_nothing_and_a_drag_between_keys_adds_one),
        TEST(editing_the_model_leaves_a_pose_as_it_looked),
        TEST(a_figure_takes_its_poses_along_when_it_is_turned_flipped_or_scaled),
        TEST(a_new_claw_follows_its_foot),
        TEST(faces_strokes_and_paint_ride_into_a_pose),
        TEST(a_limb_does_not_pick_up_what_it_touches_in_a_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
