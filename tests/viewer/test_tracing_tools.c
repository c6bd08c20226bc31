// The tools for tracings, with no window.
#define _XOPEN_SOURCE 700

#include "hands.h"

#include "base/allocate.h"
#include "edit/topology/tracing.h"
#include "program.h"
#include "viewer/analysis/live_figure.h"
#include "viewer/analysis/skeleton_stats.h"
#include "viewer/commands/tracing_tools.h"
#include "viewer/files/workspace.h"

// A soma with a forked dendrite, and a loose piece of axon whose tip is its nearer end.
static const char neuron[] = "1 1 0 0 0 2 -1\n2 3 4 0 0 0.2 1\n3 3 6 4 0 0.1 2\n4 3 9 0 0 0.1 2\n5 3 12 1 0 0.1 4\n"
                             "6 2 -12 0 0 0.15 -1\n7 2 -8 0 0 0.15 6\n8 2 -5 0 0 0.15 7\n";

static Workspace *workspace;
static Editor *editor;
static const char *path;

static int open_neuron(void **state)
{
    setenv("XDG_STATE_HOME", scratch_path("state"), 1);
    path = scratch_write("neuron.swc", neuron);
    workspace = allocate_zeroed(1, sizeof *workspace);
    editor = &workspace->editor;
    viewport_resize(&editor->view, 800, 600, 1);
    return !workspace_start(workspace, scene_load(path, (Warnings){0}, NULL), path, NULL, NULL) ||
           !editor_refresh(editor, NULL);
}

static int close_neuron(void **state)
{
    workspace->quit = true;
    workspace_release(workspace);
    free(workspace);
    return 0;
}

static NodeData node(int64_t id)
{
    return editor->session.scene->nodes[scene_node_with_id(editor->session.scene, id)].data;
}

static void extrude_from(int64_t id, Vec3 to)
{
    hands_click(editor, pixel_of_node(editor, id));
    hands_key(editor, 'E', 0);
    hands_click(editor, pixel_of(editor, to));
}

static void what_grows_from_the_soma_is_a_dendrite(void **state)
{
    extrude_from(1, (Vec3){0, 5, 0});
    assert_int_equal(node(9).style.type, 3);
    assert_near(node(9).style.radius, 0.2, 0);
    extrude_from(6, (Vec3){-11, 3, 0});
    assert_int_equal(node(10).style.type, 2);
    assert_near(node(10).style.radius, 0.15, 0);
}

static void a_node_that_bridges_a_gap_takes_after_its_neighbour(void **state)
{
    hands_double_click(editor, pixel_of(editor, (Vec3){-4, 1, 0}));
    assert_true(node(9).style.has_type);
    assert_int_equal(node(9).style.type, 2);
    assert_near(node(9).style.radius, 0.15, 0);
    tracing_set_type(&editor->session, 0);
    editor_commit(editor, "Type");
    hands_key(editor, 'C', 0);
    hands_click(editor, pixel_of_node(editor, 3));
    assert_int_equal(node(9).style.type, 3);
}

static void a_limb_is_retyped_in_one_step(void **state)
{
    tracing_go_to_id(editor, " 4 ");
    tracing_set_type(&editor->session, 4);
    editor_commit(editor, "Type");
    tracing_retype_limb(editor);
    assert_true(node(4).style.type == 4 && node(5).style.type == 4 && node(2).style.type == 3 &&
                node(3).style.type == 3);
    hands_key(editor, 'Z', WITH_CTRL);
    assert_true(node(4).style.type == 4 && node(5).style.type == 3);
}

static void an_id_that_is_not_there_is_named(void **state)
{
    tracing_go_to_id(editor, "77");
    assert_contains(editor->notice.line.text, "No node has the id 77");
    tracing_go_to_id(editor, "4.5");
    assert_contains(editor->notice.line.text, "whole number");
    assert_int_equal(editor->session.selection.nodes.count, 0);
}

static void join_first_gap(void)
{
    SkeletonStats stats = {0};
    GapTour tour = {0};
    skeleton_stats_update(&stats, &editor->session);
    const Gaps *gaps = &skeleton_stats_peek(&stats, &editor->session)->gaps;
    gap_tour_step(&tour, editor, gaps, true);
    gap_tour_join(&tour, editor, gaps);
    assert_null(skeleton_stats_peek(&stats, &editor->session));
    assert_true(editor_refresh(editor, NULL));
    skeleton_stats_update(&stats, &editor->session);
    assert_int_equal(skeleton_stats_peek(&stats, &editor->session)->gaps.count, 0);
    skeleton_stats_release(&stats);
}

static void a_joined_piece_hangs_from_the_soma(void **state)
{
    join_first_gap();
    assert_string_equal(scene_outline(editor->session.scene), "1>2 1>8 2>3 2>4 4>5 7>6 8>7");
}

static void a_save_asks_before_it_renumbers(void **state)
{
    extrude_from(5, (Vec3){12, 3, 0});
    workspace_save(workspace);
    assert_int_equal(workspace->prompt, PROMPT_NONE);
    const char *saved = scratch_read(path, NULL);
    join_first_gap();
    workspace_save(workspace);
    assert_int_equal(workspace->prompt, PROMPT_RENUMBER);
    workspace_answer(workspace, ANSWER_NO);
    assert_string_equal(workspace->browser.typed.text, "neuron.seg");
    workspace_answer(workspace, ANSWER_CANCEL);
    assert_string_equal(scratch_read(path, NULL), saved);
    workspace_save(workspace);
    workspace_answer(workspace, ANSWER_YES);
    assert_false(workspace_is_unsaved(workspace));
    assert_string_not_equal(scratch_read(path, NULL), saved);
}

static void a_file_that_changes_during_that_question_is_not_overwritten(void **state)
{
    join_first_gap();
    workspace_save(workspace);
    scratch_write("neuron.swc", "1 1 0 0 0 1 -1\n");
    workspace_answer(workspace, ANSWER_YES);
    assert_int_equal(workspace->prompt, PROMPT_CHANGED);
    assert_string_equal(scratch_read(path, NULL), "1 1 0 0 0 1 -1\n");
}

static uint32_t color_at_tip(int64_t id)
{
    const Scene *scene = editor->session.scene;
    const Shape *shape = editor->session.shape;
    return shape->parts[shape->part_of_segment[scene->nodes[scene_node_with_id(scene, id)].first_segment]].colors[1];
}

static void colours_follow_edits_and_leave_the_scene_alone(void **state)
{
    uint32_t own = color_at_tip(5);
    LiveFigure figure = {.options.color_by = COLOR_BY_DISTANCE};
    live_figure_update(&figure, editor);
    assert_int_equal(color_at_tip(5), coloring_ramp(1));
    assert_false(workspace_is_unsaved(workspace));
    extrude_from(3, (Vec3){-6, 4, 0});
    live_figure_update(&figure, editor);
    assert_int_equal(color_at_tip(9), coloring_ramp(1));
    assert_int_not_equal(color_at_tip(5), coloring_ramp(1));
    figure.options.color_by = COLOR_BY_OWN;
    live_figure_update(&figure, editor);
    assert_int_equal(color_at_tip(5), own);
}

static void a_large_scene_is_measured_only_when_asked(void **state)
{
    Scene *scene = scene_create();
    for (uint32_t i = 0; i <= 60000; i++) {
        add_node(scene, (Vec3){i, 0, 0}, 0.1);
        if (i > 0 && i != 40000)
            add_segment(scene, i - 1, i);
    }
    assert_true(editor_open(editor, scene, NULL));
    SkeletonStats stats = {0};
    skeleton_stats_update(&stats, &editor->session);
    assert_false(stats.job.running);
    const Findings *findings;
    while (!(findings = skeleton_stats_ask(&stats, &editor->session)))
        skeleton_stats_update(&stats, &editor->session);
    assert_near(findings->lengths.total, 59999, 0);
    assert_int_equal(findings->gaps.items[0].node, 40000);
    skeleton_stats_release(&stats);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, open_neuron, close_neuron)
    const struct CMUnitTest tests[] = {
        TEST(what_grows_from_the_soma_is_a_dendrite),
        TEST(a_node_that_bridges_a_gap_takes_after_its_neighbour),
        TEST(a_limb_is_retyped_in_one_step),
        TEST(an_id_that_is_not_there_is_named),
        TEST(a_joined_piece_hangs_from_the_soma),
        TEST(a_save_asks_before_it_renumbers),
        TEST(a_file_that_changes_during_that_question_is_not_overwritten),
        TEST(colours_follow_edits_and_leave_the_scene_alone),
        TEST(a_large_scene_is_measured_only_when_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
