#include "sculptor.h"

#include "base/allocate.h"
#include "viewer/commands/clipboard.h"

#include <stdio.h>

static const char tail[] = "segmarch 2\ngroup tail\nnode 1 .5 0 0 .4 color=ff0000\nnode 2 2 0 0 .3\nnode 3 3 1 0 .1\n"
                           "node 4 2.5 2.5 0 .1 color=0000ff\nsegment 1 2\nsegment 2 3\nsegment 3 4 .1 0\n";

static double sharpest_turn_degrees(void)
{
    const Scene *scene = editor.session.scene;
    double sharpest = 0;
    for (uint32_t i = 0; i < scene->node_slots; i++) {
        if (scene->nodes[i].degree != 2)
            continue;
        uint32_t first = scene->nodes[i].first_segment, second = scene_next_segment(scene, first, i);
        Vec3 p = scene->nodes[i].data.position, a = scene->nodes[scene_other_end(scene, first, i)].data.position;
        Vec3 b = scene->nodes[scene_other_end(scene, second, i)].data.position;
        sharpest = max_of(sharpest, vec3_angle(vec3_sub(p, a), vec3_sub(b, p)) * 180 / PI);
    }
    return sharpest;
}

static void smoothing_makes_four_nodes_flow(void **state)
{
    open_text("a.seg", tail);
    perform(ACTION_SYMMETRIZE);
    perform(ACTION_MIRROR);
    select_nodes(1, 2, 3, 4);
    perform(ACTION_SMOOTH);
    assert_true(sharpest_turn_degrees() < 16);
    assert_at(3, 3, 1, 0);
    assert_symmetric();
    const Scene *scene = editor.session.scene;
    size_t own = 0;
    for (uint32_t s = 0; s < scene->segment_slots; s++) {
        assert_string_equal(scene_group_name(scene, scene->segments[s].style.group), "tail");
        assert_true(scene_segment_radius(scene, s, 1) < scene_segment_radius(scene, s, 0));
        own += scene->segments[s].alive && scene->segments[s].style.has_radii;
    }
    assert_true(own > 4 && node(9).style.has_color && node(9).style.color != 0xff0000);
    assert_int_equal(editor.session.history.done, 2);
}

// A tail of uneven steps, whose first `count` nodes are the chain, with a thin spike on some of them.
static Scene *random_tail(Random *random, uint32_t count, bool spiked)
{
    Scene *scene = scene_from_text("a.seg", "segmarch 2\nnode 1 0 0 0 .1\n");
    Vec3 heading = {1, 0, 0};
    for (uint32_t i = 1; i < count; i++) {
        heading = vec3_normalize(vec3_add(heading, random_point(random, spiked ? 0.3 : random_between(random, 0, 1))));
        Vec3 position = vec3_step(scene->nodes[i - 1].data.position, heading, exp(random_between(random, -2, 2)));
        add_segment(scene, i - 1, add_node(scene, position, random_between(random, 0.07, 0.09)));
    }
    for (uint32_t i = 1; spiked && i + 1 < count; i++) {
        Vec3 from = scene->nodes[i].data.position, along = vec3_sub(scene->nodes[i + 1].data.position, from);
        along = vec3_normalize(along);
        Vec3 tip = vec3_step(vec3_add(from, vec3_square_to(along, random_point(random, 1))), along,
                             random_between(random, -1, 1));
        scene_set_segment_style(scene, add_segment(scene, i, add_node(scene, tip, 0.01)),
                                (SegmentStyle){{0.05, 0.01}, 0, true});
    }
    return scene;
}

static uint32_t next_in_tail(const Scene *scene, uint32_t node)
{
    uint32_t s = scene->nodes[node].first_segment;
    while (scene->segments[s].nodes[0] != node || scene->segments[s].style.has_radii)
        s = scene_next_segment(scene, s, node);
    return scene->segments[s].nodes[1];
}

static void smoothing_never_sharpens_a_bend_or_swings_wide(void **state)
{
    enum { COUNT = 7 };
    for (uint64_t seed = 1; seed <= 300; seed++) {
        Random random = {seed};
        open_text("a.seg", "");
        assert_true(editor_open(&editor, random_tail(&random, COUNT, seed % 2), NULL));
        const Scene *scene = editor.session.scene;
        NodeData old[COUNT];
        double bends[COUNT + 1] = {0}, lengths[COUNT + 1] = {0}; // at each node, and of the segment before it
        for (int i = 0; i < COUNT; i++)
            old[i] = scene->nodes[i].data;
        for (int i = 1; i < COUNT; i++) {
            Vec3 step = vec3_sub(old[i].position, old[i - 1].position);
            lengths[i] = vec3_length(step);
            bends[i] = i + 1 < COUNT ? vec3_angle(step, vec3_sub(old[i + 1].position, old[i].position)) : 0;
        }
        select_nodes(2);
        perform(ACTION_SELECT_LIMB);
        perform(ACTION_SMOOTH);
        for (uint32_t before = 0, at = 1, i = 1; at != COUNT - 1;) { // It lies between old nodes i and i + 1.
            uint32_t after = next_in_tail(scene, at);
            NodeData point = scene->nodes[at].data;
            double bend = vec3_angle(vec3_sub(point.position, scene->nodes[before].data.position),
                                     vec3_sub(scene->nodes[after].data.position, point.position));
            assert_true(bend <= (at < COUNT ? max_of(bends[i], 3 * PI / 180) : max_of(bends[i], bends[i + 1])));
            double room = 0.3 * (min_of(lengths[i], lengths[i + 1]) + min_of(lengths[i + 1], lengths[i + 2]));
            assert_true(distanceToSegment(point.position, old[i].position, old[i + 1].position) <= room);
            assert_true((point.style.radius - old[i].style.radius) * (point.style.radius - old[i + 1].style.radius) <=
                        0);
            before = at;
            at = after;
            i += at < COUNT;
        }
    }
}

static void a_smoothing_is_cut_again_in_the_same_step_until_the_next_edit(void **state)
{
    open_text("a.seg", tail);
    EditSession *session = &editor.session;
    for (uint32_t segment = 0; segment < 2; segment++) // Their nodes would stand for a third segment too.
        selection_add_segment(&session->selection, session->scene, 2 * segment);
    perform(ACTION_SMOOTH);
    uint32_t fine = editor.smooth.new_nodes;
    assert_true(smooth_tool_can_adjust(&editor.smooth, session));
    assert_true(smooth_tool_adjust(&editor.smooth, session, 15, NULL) && editor_refresh(&editor, NULL));
    assert_near(session->scene->node_count - 4, fine / 10.0, 2);
    assert_int_not_equal(scene_find_segment(session->scene, 1, 2), NO_INDEX);
    assert_true(smooth_tool_can_adjust(&editor.smooth, session));
    assert_true(smooth_tool_adjust(&editor.smooth, session, 1.5, NULL) && editor_refresh(&editor, NULL));
    assert_int_equal(session->scene->node_count - 4, fine);
    assert_int_equal(session->history.done, 1);
    enter("GX1");
    assert_false(smooth_tool_can_adjust(&editor.smooth, session));
}

static void relaxing_spaces_a_chain_evenly(void **state)
{
    open_text("a.seg", "node 1 0 0 0 .4\nnode 2 .2 .3 0 .4\nnode 3 .5 0 0 .4\nnode 4 1 .2 0 .3\nnode 5 4 0 0 .1\n"
                       "segment 1 2\nsegment 2 3\nsegment 3 4\nsegment 4 5\n");
    perform(ACTION_SELECT_ALL);
    perform(ACTION_RELAX);
    assert_at(1, 0, 0, 0);
    assert_at(5, 4, 0, 0);
    for (int id = 2; id < 5; id++)
        assert_near(span(id, id + 1), span(1, 2), 1e-3);
    assert_true(sharpest_turn_degrees() < 15 && node(4).style.radius < 0.2);
}

static void dissolving_joins_the_neighbours(void **state)
{
    open_text("a.seg", tail);
    select_nodes(3);
    perform(ACTION_DISSOLVE);
    assert_string_equal(scene_outline(editor.session.scene), "1>2 2>4");
    assert_non_null(strstr(scene_to_text(editor.session.scene), "segment 2 4 0.3 0\n"));
    open_text("a.swc", "1 3 0 0 0 1 -1\n2 3 1 0 0 1 1\n3 3 2 1 0 1 2\n4 3 2 -1 0 1 2\n");
    select_nodes(2);
    perform(ACTION_DISSOLVE);
    assert_string_equal(scene_outline(editor.session.scene), "1>3 1>4");
}

static void a_ring_takes_a_count_and_a_radius(void **state)
{
    open_text("a.seg", "node 1 2 0 0 .5\n");
    select_nodes(1);
    perform(ACTION_RING);
    hands_wheel(&editor, 2);
    assert_int_equal(editor.session.scene->node_count, 15);
    enter("4\t1.5");
    assert_string_equal(scene_outline(editor.session.scene), "1 2>3 3>4 4>5 5>2");
    assert_at(2, 2, 1.5, 0);
    assert_at(3, 0.5, 0, 0);
    assert_int_equal(editor.session.history.done, 1);
}

static void an_arc_spans_two_nodes(void **state)
{
    open_text("a.seg",
              "node 1 1 0 0 .1\nnode 2 3 0 0 .3\nnode 3 -1 0 0 .1\nnode 4 -3 0 0 .3\nsegment 1 2\nsegment 3 4\n");
    perform(ACTION_MIRROR);
    select_nodes(2, 1);
    perform(ACTION_ARC);
    hands_move(&editor, at(2, 1));
    enter("3");
    assert_int_equal(editor.session.scene->segment_count, 8);
    assert_at(5, 2 - sqrt(0.5), sqrt(0.5), 0);
    assert_at(7, 2, 1, 0);
    assert_near(node(7).style.radius, 0.2, 1e-12);
    assert_symmetric();
}

static void the_selection_repeats_in_a_line_and_about_its_joint(void **state)
{
    const char *petal = "node 1 0 0 0 .5\nnode 2 1 0 0 .1\nnode 3 2 0 0 .1\nsegment 1 2\nsegment 2 3\n";
    open_text("a.seg", petal);
    select_nodes(2, 3);
    perform(ACTION_REPEAT);
    enter("3\tY0.5");
    assert_string_equal(scene_outline(editor.session.scene), "1>2 2>3 5>4 7>6");
    assert_at(6, 2, 1, 0);
    perform(ACTION_UNDO);
    select_nodes(2, 3);
    perform(ACTION_REPEAT_AROUND);
    hands_wheel(&editor, 1);
    hands_key(&editor, KEY_ESCAPE, 0);
    assert_int_equal(editor.session.selection.nodes.count, 2);
    perform(ACTION_REPEAT_AROUND);
    enter("4");
    assert_string_equal(scene_outline(editor.session.scene), "1>2 1>5 1>7 1>9 2>3 5>4 7>6 9>8");
    assert_at(4, 0, 2, 0);
    assert_at(6, -2, 0, 0);
}

static void a_node_is_placed_on_the_surface_and_slid_over_it(void **state)
{
    open_text("a.seg", "node 1 0 0 0 2\n");
    perform(ACTION_MIRROR);
    perform(ACTION_PLACE);
    hands_move(&editor, at(1.1, 0));
    hands_click(&editor, at(1.2, 0));
    assert_near(vec3_distance(node(2).position, (Vec3){1.2, 0, 1.6}), 0, 1e-5);
    assert_near(node(2).style.radius, 0.5, 0);
    assert_symmetric();
    perform(ACTION_OVER_SURFACE);
    hands_move(&editor, at(1, 1));
    hands_click(&editor, at(4, 4)); // Off the edge, it stays where it last was.
    assert_near(vec3_distance(node(3).position, (Vec3){-1, 1, sqrt(2)}), 0, 1e-5);
    perform(ACTION_PLACE);
    hands_click(&editor, at(0.01, -1));
    assert_string_equal(scene_outline(editor.session.scene), "1 2 3 4");
    assert_int_equal(editor.session.history.done, 3);
}

static void symmetrizing_matches_what_is_there_and_adds_the_rest(void **state)
{
    open_text("a.seg", "node 1 .02 0 0 .5\nnode 2 1 -1 0 .2\nnode 3 1 -2 0 .1\nnode 4 -1.2 -.6 0 .3\nnode 5 2 2 0 .1\n"
                       "node 6 -3 3 0 .1\nsegment 1 2\nsegment 2 3\nsegment 1 4\nsegment 1 5\n");
    perform(ACTION_SYMMETRIZE);
    assert_symmetric();
    assert_int_equal(editor.session.scene->node_count, 9);
    assert_at(1, 0, 0, 0);
    assert_at(4, -1, -1, 0);
    assert_near(node(4).style.radius, 0.2, 0);
    perform(ACTION_SYMMETRIZE);
    assert_int_equal(editor.session.history.done, 1);
    select_nodes(5);
    perform(ACTION_FLIP);
    assert_at(5, -2, 2, 0);
    assert_at(2, 1, -1, 0);
}

static const char *copy(void)
{
    static char copied[1024];
    Text text = {0};
    assert_true(clipboard_copy(&editor, &text));
    (void)snprintf(copied, sizeof copied, "%s", text.bytes);
    text_release(&text);
    return copied;
}

static void paste(const char *text)
{
    clipboard_paste(&editor, text);
    assert_true(editor_refresh(&editor, NULL));
}

static const char drilled[] =
    "segmarch 2\nnode 1 1 0 0 1 name=a\ngroup unused\nnode 9 5 5 5 1\ngroup hole op=cut soft=0.1\n"
    "node 2 1 0 -2 0\nnode 3 1 0 2 0\nsegment 2 3 0.1 0.2\n";

static void a_copy_pastes_into_another_scene_with_its_groups(void **state)
{
    open_text("a.seg", drilled);
    select_nodes(1, 2, 3);
    const char *text = copy();
    assert_null(strstr(text, "unused"));
    open_text("a.seg", "");
    paste(text);
    assert_string_equal(scene_to_text(editor.session.scene), text);
    paste(text);
    assert_int_equal(editor.session.scene->settings.group_count, 2);
    assert_true(span(1, 4) > 0 && editor.session.selection.nodes.count == 3);
    paste("Dear all, the tail is fine.");
    assert_true(editor.notice.is_problem);
    paste("");
    assert_int_equal(editor.session.history.done, 2);

    open_text("a.seg", "");
    perform(ACTION_MIRROR);
    paste(text);
    assert_int_equal(editor.session.scene->node_count, 6);
    assert_symmetric();
}

static const char hidden_spike[] = "group spike hidden=1\nnode 5 4 1 0 .02\nsegment 3 5\n";

static void an_action_that_runs_out_of_memory_can_be_taken_back_whole(void **state)
{
    static const Action actions[] = {
        ACTION_POSE_MODE, ACTION_SOFT,   ACTION_SELECT_LIMB,   ACTION_SELECT_PATH, ACTION_PIN,          ACTION_SET_ROOT,
        ACTION_SMOOTH,    ACTION_RELAX,  ACTION_DISSOLVE,      ACTION_PLACE,       ACTION_OVER_SURFACE, ACTION_RING,
        ACTION_ARC,       ACTION_REPEAT, ACTION_REPEAT_AROUND, ACTION_SYMMETRIZE,  ACTION_FLIP,         ACTION_SCALE,
        ACTION_MERGE,     ACTION_PASTE,  ACTION_FILLET,        ACTION_FILL,        ACTION_WEB,          ACTION_PAINT};
    for (size_t i = 0; i < 2 * COUNT_OF(actions); i++) {
        Action action = actions[i / 2];
        char text[512];
        (void)snprintf(text, sizeof text, "%s%s", tail, i % 2 ? hidden_spike : "");
        for (long allowed = 0, left = -1; left < 0; allowed++) {
            open_text("a.seg", text);
            const char *before = scene_to_text(editor.session.scene);
            editor.session.mirror = true;
            select_nodes(2, 3, 4);
            allocate_fail_after(allowed);
            if (action == ACTION_PASTE)
                clipboard_paste(&editor, drilled);
            else
                editor_perform(&editor, action);
            if (action == ACTION_POSE_MODE || action == ACTION_SOFT)
                editor_perform(&editor, ACTION_MOVE);
            editor_handle(&editor, (Input){INPUT_WHEEL, .cursor = {300, 300}, .wheel = 1});
            editor_perform(&editor, ACTION_CONFIRM);
            left = allocate_fail_after(-1);
            edit_session_undo(&editor.session);
            assert_string_equal(scene_to_text(editor.session.scene), before);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(smoothing_makes_four_nodes_flow),
        TEST(smoothing_never_sharpens_a_bend_or_swings_wide),
        TEST(a_smoothing_is_cut_again_in_the_same_step_until_the_next_edit),
        TEST(relaxing_spaces_a_chain_evenly),
        TEST(dissolving_joins_the_neighbours),
        TEST(a_ring_takes_a_count_and_a_radius),
        TEST(an_arc_spans_two_nodes),
        TEST(the_selection_repeats_in_a_line_and_about_its_joint),
        TEST(a_node_is_placed_on_the_surface_and_slid_over_it),
        TEST(symmetrizing_matches_what_is_there_and_adds_the_rest),
        TEST(a_copy_pastes_into_another_scene_with_its_groups),
        TEST(an_action_that_runs_out_of_memory_can_be_taken_back_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
