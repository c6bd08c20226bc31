// What holds after any edit, tried on seeded scenes.
#include "sculptor.h"

#include "edit/groups/group_edit.h"
#include "edit/sculpt/surface_hit.h"
#include "field/field.h"
#include "scene/color.h"
#include "viewer/commands/properties.h"

static void open_scene(Scene *scene)
{
    open_text("a.seg", "");
    assert_true(editor_open(&editor, scene, NULL));
    viewport_start_at(&editor.view, (Viewpoint){.eye = {0, 0, 20}, .fov_degrees = 30, .orthographic = true});
    hands_move(&editor, (Pixel){5, 5});
}

static double length_of(const Scene *scene, uint32_t segment)
{
    const uint32_t *ends = scene->segments[segment].nodes;
    return vec3_distance(scene->nodes[ends[0]].data.position, scene->nodes[ends[1]].data.position);
}

// A tree in two groups, with a few loops and own radii. With `paired` it is its own mirror image about its root.
static Scene *random_figure(Random *random, bool paired)
{
    Scene *scene = scene_from_text("a.seg", "segmarch 2\nnode 1 0 0 0 .3\ngroup claws\n");
    uint32_t sides = paired ? 2 : 1;
    for (uint32_t i = 0; i < 16; i++) {
        bool closes_loop = i > 8 && random_below(random, 6) == 0;
        uint32_t count = (scene->node_slots - 1) / sides, number = random_below(random, count + 1 - closes_loop);
        uint32_t parent = number > 0 ? 1 + (number - 1) * sides : 0;
        Vec3 position = vec3_add(scene->nodes[parent].data.position, random_point(random, 1));
        position.x = paired ? fabs(position.x) + 0.1 : position.x;
        double radius = random_between(random, 0.02, 0.2);
        SegmentStyle style = {{random_between(random, 0.02, 0.2), random_between(random, 0.02, 0.2)},
                              .group = random_below(random, 3) == 0,
                              .has_radii = random_below(random, 3) == 0};
        for (uint32_t side = 0; side < sides; side++) {
            uint32_t child = closes_loop ? 1 + (count - 1) * sides + side
                                         : add_node(scene, side ? mirror_point(position) : position, radius);
            uint32_t from = parent > 0 ? parent + side : 0;
            if (scene_find_segment(scene, from, child) == NO_INDEX)
                scene_set_segment_style(scene, add_segment(scene, from, child), style);
        }
    }
    return scene;
}

static void select_some(Random *random)
{
    EditSession *session = &editor.session;
    selection_clear(&session->selection);
    uint32_t kind = random_below(random, 4);
    while (session->selection.nodes.count == 0)
        for (uint32_t count = kind == 0 ? 2 + random_below(random, 4) : 1; count > 0; count--)
            selection_add_node(&session->selection, session->scene, random_below(random, session->scene->node_slots));
    if (kind >= 2)
        perform(kind == 2 ? ACTION_SELECT_LIMB : ACTION_SELECT_ALL);
    assert_true(editor_refresh(&editor, NULL));
}

static void assert_selected_radii(const Scene *before, double factor, double radius)
{
    const Scene *scene = editor.session.scene;
    for (uint32_t s = 0; s < scene->segment_slots; s++)
        for (int end = 0; end < 2 && selection_has_segment(&editor.session.selection, scene, s); end++)
            assert_near(scene_segment_radius(scene, s, end), factor * scene_segment_radius(before, s, end) + radius,
                        1e-12);
}

static void every_way_to_resize_reaches_every_selected_segment(void **state)
{
    for (uint64_t seed = 1; seed <= 150; seed++) {
        Random random = {seed};
        Scene *before = random_figure(&random, seed % 2);
        for (uint32_t i = 1; seed % 5 == 0 && i < before->node_slots; i++) { // Nodes that have no radius of their own.
            NodeData data = before->nodes[i].data;
            data.style.radius = 0;
            scene_set_node(before, i, data);
        }
        open_scene(scene_copy(before));
        editor.session.mirror = seed % 2;
        select_some(&random);
        SelectionSummary summary = {0};
        summary_update(&summary, &editor.session);
        if (!isnan(summary.radius))
            assert_selected_radii(before, 0, summary.radius);
        enter("S2");
        assert_selected_radii(before, 2, 0);
        perform(ACTION_THINNER);
        assert_selected_radii(before, 2 / 1.15, 0);
        enter("R1.5");
        assert_selected_radii(before, 0, 1.5);
        perform(ACTION_UNDO);
        property_set_radius(&editor.session, 0.75);
        editor_commit(&editor, "Radius");
        assert_true(editor_refresh(&editor, NULL));
        assert_selected_radii(before, 0, 0.75);
        summary_update(&summary, &editor.session);
        assert_near(summary.radius, 0.75, 0);
        if (seed % 2)
            assert_symmetric();
        scene_destroy(before);
    }
}

static void scaling_a_limb_by_its_joint_scales_its_own_radii(void **state)
{
    open_text("a.seg", "segmarch 2\nnode 1 0 0 0 1\nnode 2 2 0 0 .3\nnode 3 3 0 0 .2\nnode 4 4 0 0 .1\n"
                       "segment 1 2 .5 .5\nsegment 2 3\nsegment 3 4 .15 .05\n");
    select_nodes(2);
    enter("S2");
    assert_non_null(
        strstr(scene_to_text(editor.session.scene), "segment 1 2 0.5 0.5\nsegment 2 3\nsegment 3 4 0.3 0.1\n"));
}

// A length and two radii say which hidden segment is which, since a merge makes them anew.
static bool has_hidden_like(const Scene *scene, const Scene *before, uint32_t model, double factor)
{
    for (uint32_t s = 0; s < scene->segment_slots; s++) {
        if (!scene->segments[s].alive || segment_is_shown(scene, s) ||
            !(fabs(length_of(scene, s) - factor * length_of(before, model)) < 1e-9))
            continue;
        for (int end = 0; end < 2; end++)
            if (fabs(scene_segment_radius(scene, s, end) - factor * scene_segment_radius(before, model, 0)) < 1e-12 &&
                fabs(scene_segment_radius(scene, s, !end) - factor * scene_segment_radius(before, model, 1)) < 1e-12)
                return true;
    }
    return false;
}

static int count_hidden(const Scene *scene)
{
    int count = 0;
    for (uint32_t s = 0; s < scene->segment_slots; s++)
        count += scene->segments[s].alive && !segment_is_shown(scene, s);
    return count;
}

static void no_edit_deletes_or_deforms_what_is_hidden(void **state)
{
    static const struct {
        Action first;
        const char *keys;
    } edits[] = {
        {ACTION_NONE, "GX.7"},  {ACTION_NONE, "GY1"},       {ACTION_NONE, "O40"},    {ACTION_NONE, "OX40"},
        {ACTION_NONE, "S2"},    {ACTION_NONE, "SY2"},       {ACTION_NONE, "R.5"},    {ACTION_NONE, "EY1"},
        {ACTION_NONE, "DY1"},   {ACTION_POSE_MODE, "GY.5"}, {ACTION_SOFT, "GZ1"},    {ACTION_SOFT, "R.5"},
        {ACTION_DELETE, NULL},  {ACTION_MERGE, NULL},       {ACTION_DISSOLVE, NULL}, {ACTION_SMOOTH, NULL},
        {ACTION_RELAX, NULL},   {ACTION_SYMMETRIZE, NULL},  {ACTION_FLIP, NULL},     {ACTION_SPLIT, NULL},
        {ACTION_THICKER, NULL}, {ACTION_OWN_RADIUS, NULL},  {ACTION_ARC, "3\t90"},   {ACTION_REPEAT_AROUND, "3"},
        {ACTION_FILLET, ""},    {ACTION_FILL, NULL},
    };
    for (uint64_t seed = 1; seed <= 120; seed++) {
        for (size_t i = 0; i < COUNT_OF(edits); i++) {
            Random random = {seed};
            Scene *before = random_figure(&random, seed % 2);
            before->groups[seed % 7 > 0].hidden = true;
            add_node(before, (Vec3){0, 9, 0}, 0.1);
            open_scene(scene_copy(before));
            editor.session.mirror = seed % 4 == 1;
            editor.session.group = seed % 7 == 0;
            select_some(&random);
            if (edits[i].first != ACTION_NONE)
                perform(edits[i].first);
            if (edits[i].keys)
                enter(edits[i].keys);
            const Scene *scene = editor.session.scene;
            bool scales = edits[i].keys && strcmp(edits[i].keys, "S2") == 0;
            for (uint32_t s = 0; s < before->segment_slots; s++)
                if (!segment_is_shown(before, s) && !has_hidden_like(scene, before, s, 1) &&
                    !(scales && has_hidden_like(scene, before, s, 2)))
                    fail_msg("seed %d, edit %zu: hidden segment %u has changed", (int)seed, i, s);
            assert_int_equal(count_hidden(scene), count_hidden(before));
            editor_interrupt(&editor);
            edit_session_undo(&editor.session);
            assert_string_equal(scene_to_text(scene), scene_to_text(before));
            scene_destroy(before);
        }
    }
}

// A leg 2, 3, 4 with two claws of two segments, and a spur that only rests on it.
static const char leg[] = "segmarch 2\nnode 1 0 2 0 .6\nnode 2 1 1 0 .3\nnode 3 2 0 0 .3\nnode 4 1 -1 0 .3\n"
                          "segment 1 2\nsegment 2 3\nsegment 3 4\ngroup claws\n"
                          "node 5 1.5 -1.5 0 .1\nnode 6 2 -1.6 .2 .02\nnode 7 .5 -1.5 0 .1\nnode 8 1 -1.05 .3 .05\n"
                          "segment 4 5\nsegment 5 6 .08 .01\nsegment 4 7\n";

static void hidden_things_go_where_they_would_if_shown(void **state)
{
    static const char *const edits[] = {"GY1", "O70", "S1.5", "pose", "flip", "soft"};
    for (size_t i = 0; i < 2 * COUNT_OF(edits); i++) {
        const char *edit = edits[i / 2];
        NodeData shown[9];
        for (int hidden = 0; hidden < 2; hidden++) {
            open_text("a.seg", leg);
            if (i % 2) {
                perform(ACTION_SYMMETRIZE);
                perform(ACTION_MIRROR);
            }
            editor.session.scene->groups[1].hidden = hidden;
            select_nodes(edit[0] == 'p' ? 4 : 2);
            if (edit[0] != 'p')
                perform(ACTION_SELECT_LIMB);
            if (edit[0] >= 'a')
                perform(edit[0] == 'p' ? ACTION_POSE_MODE : edit[0] == 'f' ? ACTION_FLIP : ACTION_SOFT);
            if (edit[0] != 'f')
                enter(edit[0] >= 'a' ? "GY1" : edit);
            for (int id = 1; id <= 8; id++) {
                shown[id] = hidden ? shown[id] : node(id);
                assert_near(vec3_distance(node(id).position, shown[id].position), 0, 1e-12);
                assert_near(node(id).style.radius, shown[id].style.radius, 1e-12);
            }
            assert_true(vec3_distance(node(8).position, (Vec3){1, -1.05, 0.3}) > 0.1);
            editor.session.scene->groups[1].hidden = false;
            assert_true(editor_refresh(&editor, NULL));
            if (i % 2 && edit[0] != 'f')
                assert_symmetric();
        }
    }
}

static void deleting_all_leaves_what_is_hidden(void **state)
{
    open_text("a.seg", leg);
    editor.session.scene->groups[1].hidden = true;
    select_nodes(4);
    enter("GX1");
    assert_at(6, 3, -1.6, 0.2);
    perform(ACTION_SELECT_ALL);
    perform(ACTION_DELETE);
    assert_string_equal(scene_outline(editor.session.scene), "4>5 4>7 5>6 8");
}

static void removing_a_group_leaves_the_nodes_that_a_hidden_one_needs(void **state)
{
    open_text("a.seg", leg);
    editor.session.scene->groups[1].hidden = true;
    group_edit_delete(&editor.session, 0);
    editor_commit(&editor, "Remove");
    assert_string_equal(scene_outline(editor.session.scene), "4>5 4>7 5>6 8");
}

static void a_node_on_a_hidden_limb_stays_and_says_so(void **state)
{
    open_text("a.seg", "segmarch 2\nnode 1 0 0 0 .6\nnode 2 1 0 0 .3\nnode 3 2 0 0 .3\nnode 4 3 0 0 .1\n"
                       "segment 1 2\nsegment 3 4\ngroup arm hidden=1\nsegment 2 3\n");
    select_nodes(3);
    enter("GY1");
    assert_told("hidden");
    assert_int_equal(editor.session.history.done, 0);
    select_nodes(3, 4);
    enter("O90");
    assert_at(4, 2, 1, 0);
    select_nodes(2);
    enter("GY1");
    assert_at(4, 2, 2, 0);
}

static void assert_nothing_is_stacked(void)
{
    const Scene *scene = editor.session.scene;
    for (const Segment *a = scene->segments; a < scene->segments + scene->segment_slots; a++) {
        assert_true(!a->alive || length_of(scene, (uint32_t)(a - scene->segments)) > 1e-9);
        for (const Segment *b = scene->segments; a->alive && b < a; b++)
            for (int end = 0; end < 2 && b->alive; end++)
                assert_true(
                    vec3_distance(scene->nodes[a->nodes[0]].data.position, scene->nodes[b->nodes[end]].data.position) +
                        vec3_distance(scene->nodes[a->nodes[1]].data.position,
                                      scene->nodes[b->nodes[!end]].data.position) >
                    1e-9);
    }
}

static void copies_never_land_on_each_other(void **state)
{
    static const struct {
        Action action;
        const char *keys;
    } edits[] = {{ACTION_REPEAT, "4"},
                 {ACTION_REPEAT, "4\tY0"},
                 {ACTION_DUPLICATE, ""},
                 {ACTION_EXTRUDE, "Y0"},
                 {ACTION_REPEAT_AROUND, "4\t360"},
                 {ACTION_REPEAT_AROUND, "7\t120"},
                 {ACTION_REPEAT_AROUND, "5\t180"}};
    for (uint64_t seed = 1; seed <= 40; seed++) {
        for (size_t i = 0; i < COUNT_OF(edits); i++) {
            Random random = {seed};
            open_scene(random_figure(&random, seed % 2));
            editor.session.mirror = seed % 2;
            select_some(&random);
            perform(edits[i].action);
            enter(edits[i].keys);
            editor_interrupt(&editor);
            assert_nothing_is_stacked();
            assert_int_equal(editor.session.history.done, i >= 5);
        }
    }
}

static void copies_share_what_lies_on_their_axis_or_overlaps(void **state)
{
    open_text("a.seg", "node 1 0 0 0 .5\nnode 2 0 1 0 .1\nnode 3 0 2 0 .1\nnode 4 1 3 0 .1\n"
                       "segment 1 2\nsegment 2 3\nsegment 3 4\n");
    select_nodes(3, 4, 2);
    perform(ACTION_REPEAT_AROUND);
    enter("Y3");
    assert_string_equal(scene_outline(editor.session.scene), "1>2 2>3 3>4 3>5 3>6");
    open_text("a.seg", "node 1 0 0 0 .1\nnode 2 1 0 0 .1\nnode 3 2 0 0 .1\nsegment 1 2\nsegment 2 3\n");
    perform(ACTION_SELECT_ALL);
    perform(ACTION_REPEAT);
    enter("3\tX1");
    assert_string_equal(scene_outline(editor.session.scene), "1>2 2>3 3>4 4>5");
    open_text("a.seg", "node 1 0 0 0 .5\n");
    for (int i = 0; i < 2; i++) {
        select_nodes(1);
        perform(ACTION_RING);
        enter("3\t2");
    }
    assert_string_equal(scene_outline(editor.session.scene), "1 2>3 3>4 4>2");
}

static void twins_that_reach_the_mirror_merge_in_the_same_step(void **state)
{
    const char *fork = "node 1 0 0 0 .5\nnode 2 .3 1 0 .1\nnode 3 -.3 1 0 .1\nsegment 1 2\nsegment 1 3\n";
    for (int way = 0; way < 4; way++) {
        open_text("a.seg", fork);
        perform(ACTION_MIRROR);
        select_nodes(2);
        if (way == 0) {
            enter("GX-.1-.2");
        } else if (way == 1) {
            property_set_center(&editor.session, 0, 0, NULL);
            editor_commit(&editor, "Move");
        } else if (way == 2) {
            hands_drag(&editor, at(0.3, 1), at(0.01, 1));
        } else {
            select_nodes(3, 2);
            enter("SX0");
        }
        assert_string_equal(scene_outline(editor.session.scene), "1>2");
        assert_at(2, 0, 1, 0);
        assert_int_equal(editor.session.selection.nodes.count, 1);
        edit_session_undo(&editor.session);
        assert_string_equal(scene_outline(editor.session.scene), "1>2 1>3");
    }
    open_text("a.seg", "node 1 0 0 0 .5\nnode 2 .1 2 0 .4\nnode 3 -.1 2 0 .4\nsegment 1 2\nsegment 1 3\n");
    perform(ACTION_SYMMETRIZE);
    assert_string_equal(scene_outline(editor.session.scene), "1>2");
}

static void a_merge_keeps_marks_and_keys(void **state)
{
    open_text("a.seg", "segmarch 2\nnode 1 0 0 0 .5 root pinned label=a\nnode 2 1 0 0 .1\n");
    select_nodes(1, 2);
    perform(ACTION_MERGE);
    assert_true(node(2).style.is_root && node(2).style.pinned);
    assert_non_null(strstr(scene_to_text(editor.session.scene), "label=a"));
    perform(ACTION_UNDO);
    assert_int_equal(node(2).style.keys, 0);
}

static void the_surface_under_nodes_is_that_of_the_scene_without_them(void **state)
{
    int hits = 0;
    for (uint64_t seed = 1; seed <= 60; seed++) {
        Random random = {seed};
        open_scene(random_grouped_scene(&random, 30));
        Scene *rest = scene_copy(editor.session.scene);
        IndexSet moving = {0};
        for (int i = 0; i < 6; i++) {
            uint32_t node = random_below(&random, rest->node_slots);
            bool leaves_lone_node = false;
            for (uint32_t s = rest->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(rest, s, node))
                leaves_lone_node |= rest->nodes[scene_other_end(rest, s, node)].degree == 1;
            if (leaves_lone_node || !rest->nodes[node].alive)
                continue;
            index_set_add(&moving, node);
            while (rest->nodes[node].degree > 0)
                scene_set_segment_alive(rest, rest->nodes[node].first_segment, false);
            scene_set_node_alive(rest, node, false);
        }
        Shape *shape = shape_create(rest, (ShapeOptions){0}, NULL);
        uint64_t revision = editor.session.scene->journal.revision;
        for (int i = 0; i < 60; i++) {
            Vec3 eye = vec3_scale(vec3_normalize(random_point(&random, 1)), 9);
            Vec3 aim = rest->nodes[random_below(&random, rest->node_slots)].data.position;
            Ray ray = {eye, vec3_normalize(vec3_sub(vec3_add(aim, random_point(&random, 0.15)), eye))};
            RayHit expected = trace_ray(shape, ray, INFINITY, (Hairline){0});
            SurfaceHit found = surface_hit_under(&editor.session, &moving, ray);
            assert_int_equal(found.hit, expected.hit);
            if (!found.hit)
                continue;
            hits++;
            assert_near(vec3_distance(found.point, ray_at(ray, expected.distance)), 0, 1e-6);
            assert_near(vec3_distance(color_to_linear(found.color), field_surface(shape, found.point).color), 0, 0.01);
        }
        assert_int_equal(editor.session.scene->journal.revision, revision);
        index_set_release(&moving);
        shape_destroy(shape);
        scene_destroy(rest);
    }
    assert_true(hits > 1000);
}

static void a_node_added_on_a_surface_takes_its_colour(void **state)
{
    open_text("a.seg", "node 1 -2 0 0 1 color=e6711c\nnode 2 2 0 0 1\n");
    for (int i = 0; i < 2; i++) {
        perform(ACTION_PLACE);
        hands_move(&editor, at(i ? -2 : 2, 0.5));
        hands_click(&editor, at(i ? 2 : -2, 0.5));
    }
    assert_int_equal(node(3).style.color, 0xe6711c);
    assert_true(node(3).style.has_color && !node(4).style.has_color);
}

static void an_extrusion_slides_over_the_ball_that_it_grows_from(void **state)
{
    open_text("a.seg", "node 1 0 0 0 2\n");
    select_nodes(1);
    hands_move(&editor, at(3, 0));
    hands_key(&editor, 'E', 0);
    hands_key(&editor, 'V', 0);
    hands_click(&editor, at(1.2, 0));
    assert_near(vec3_distance(node(2).position, (Vec3){1.2, 0, 1.6}), 0, 1e-5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_way_to_resize_reaches_every_selected_segment),
        TEST(scaling_a_limb_by_its_joint_scales_its_own_radii),
        TEST(no_edit_deletes_or_deforms_what_is_hidden),
        TEST(hidden_things_go_where_they_would_if_shown),
        TEST(deleting_all_leaves_what_is_hidden),
        TEST(removing_a_group_leaves_the_nodes_that_a_hidden_one_needs),
        TEST(a_node_on_a_hidden_limb_stays_and_says_so),
        TEST(copies_never_land_on_each_other),
        TEST(copies_share_what_lies_on_their_axis_or_overlaps),
        TEST(twins_that_reach_the_mirror_merge_in_the_same_step),
        TEST(a_merge_keeps_marks_and_keys),
        TEST(the_surface_under_nodes_is_that_of_the_scene_without_them),
        TEST(a_node_added_on_a_surface_takes_its_colour),
        TEST(an_extrusion_slides_over_the_ball_that_it_grows_from),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
