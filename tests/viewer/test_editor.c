#include "hands.h"

#include "base/allocate.h"
#include "scratch.h"
#include "viewer/analysis/contact_tour.h"
#include "viewer/commands/properties.h"
#include "viewer/input/hints.h"

static Editor instance, *const editor = &instance;

// Two loose segments, seen askew.
static const char sticks[] = "camera 3 2 7 0 0 0 40\nnode 1 -2 0 0.3 .05\nnode 2 1 0.2 -0.4 .05\nsegment 1 2\n"
                             "node 3 -1 1 1 .05\nnode 4 0.5 2 0 .05\nsegment 3 4\n";
// The same, flat at a depth that is no round number in binary, and far from the origin.
static const char flat_sticks[] = "node 1 1000000 0 0.1 .05\nnode 2 1000003 0.2 0.1 .05\nsegment 1 2\n"
                                  "node 3 1000001 1 0.1 .05\nnode 4 1000002.5 2 0.1 .05\nsegment 3 4\n";
static const Pixel corner = {20, 20};

static int release(void **state)
{
    editor_release(editor);
    instance = (Editor){0};
    return 0;
}

static void start_scaled(const char *text, double scale)
{
    release(NULL);
    viewport_resize(&editor->view, (int)(800 * scale), (int)(600 * scale), scale);
    assert_true(editor_open(editor, scene_from_text("a.seg", text), NULL));
    assert_true(editor_refresh(editor, NULL));
}

static void start(const char *text)
{
    start_scaled(text, 1);
}

static size_t selected_count(void)
{
    return editor->session.selection.nodes.count;
}

static double radius_of(int64_t id)
{
    return editor->session.scene->nodes[scene_node_with_id(editor->session.scene, id)].data.style.radius;
}

static ContactKind only_contact(void)
{
    ContactList list = {0};
    ContactSearch search = {{contacts_default_tolerance(editor->session.scene), 0}, .limit = 10};
    assert_true(contacts_find(editor->session.scene, search, &list, NULL));
    ContactKind kind = list.count > 0 ? list.items[0].kind : CONTACT_NONE;
    contact_list_release(&list);
    return kind;
}

#define assert_pixel(actual, expected) assert_near(pixel_distance(actual, expected), 0, 1e-4)

static void the_grabbed_point_stays_under_the_cursor(void **state)
{
    for (int variant = 0; variant < 4; variant++) {
        start_scaled(sticks, 1 + variant % 2);
        if (variant >= 2)
            hands_key(editor, '5', 0);
        Pixel node = pixel_of_node(editor, 2);
        hands_drag(editor, pixel_plus(node, 2, 1), pixel_plus(node, 62, -39));
        assert_pixel(pixel_of_node(editor, 2), pixel_plus(node, 60, -40));

        viewport_resize(&editor->view, 500, 900, editor->view.scale);
        Pixel grabbed = pixel_along(editor, 3, 4, 0.4);
        hands_drag(editor, grabbed, pixel_plus(grabbed, -30, 25));
        assert_pixel(pixel_along(editor, 3, 4, 0.4), pixel_plus(grabbed, -30, 25));
        assert_int_equal(editor->session.history.step_count, 2);
    }
}

static void a_drag_starts_after_three_points(void **state)
{
    start_scaled(sticks, 2);
    Pixel node = pixel_of_node(editor, 2);
    hands_drag(editor, node, pixel_plus(node, 5, 0));
    assert_pixel(pixel_of_node(editor, 2), node);
    assert_int_equal(selected_count(), 1);
    hands_drag(editor, node, pixel_plus(node, 7, 0));
    assert_pixel(pixel_of_node(editor, 2), pixel_plus(node, 7, 0));
}

static void one_end_of_a_clicked_segment_drags_alone(void **state)
{
    start(sticks);
    Vec3 other = position_of(editor, 1);
    hands_click(editor, pixel_along(editor, 1, 2, 0.5));
    hands_drag(editor, pixel_of_node(editor, 2), corner);
    assert_true(vec3_equal(position_of(editor, 1), other));
}

static void a_flat_scene_stays_exactly_flat(void **state)
{
    start(flat_sticks);
    hands_drag(editor, corner, (Pixel){93, 57});
    hands_key(editor, '1', 0);
    hands_move(editor, pixel_of_node(editor, 3));
    hands_send(editor, (Input){.kind = INPUT_WHEEL, .wheel = -1.3});
    hands_press(editor, corner, BUTTON_RIGHT);
    hands_release(editor, (Pixel){33, 41}, BUTTON_RIGHT);
    for (unsigned held = 0; held <= WITH_CTRL; held += WITH_CTRL) {
        hands_key(editor, '5', 0);
        hands_hold(editor, held);
        hands_drag(editor, pixel_of_node(editor, 2), pixel_plus(pixel_of_node(editor, 2), 17, 31));
        hands_double_click(editor, (Pixel){700, 40 + 50 * held});
        for (const char *key = "EGDOS"; *key; key++) {
            hands_hold(editor, 0);
            if (*key == 'G')
                hands_key(editor, 'L', 0);
            hands_key(editor, *key, 0);
            hands_hold(editor, held);
            hands_click(editor, pixel_plus(editor->latest.cursor, -41, 23));
        }
    }
    assert_int_equal(editor->session.scene->node_count, 12);
    for (uint32_t node = 0; node < editor->session.scene->node_slots; node++)
        assert_near(edit_session_position(&editor->session, node).z, 0.1, 0);
}

static void a_lock_changes_one_coordinate_and_escape_none(void **state)
{
    start(sticks);
    Vec3 first = position_of(editor, 4);
    for (int axis = 0; axis < 3; axis++) {
        Vec3 wanted = vec3_add(first, (Vec3){axis == 0, axis == 1, axis == 2});
        hands_press(editor, pixel_of_node(editor, 4), BUTTON_LEFT);
        hands_key(editor, 'X' + axis, 0);
        hands_move(editor, pixel_of(editor, wanted));
        for (int other = 0; other < 3; other++)
            assert_near(vec3_component(position_of(editor, 4), other), vec3_component(wanted, other),
                        other == axis ? 1e-9 : 0);
        hands_key(editor, KEY_ESCAPE, 0);
        hands_release(editor, corner, BUTTON_LEFT);
        assert_true(vec3_equal(position_of(editor, 4), first));
    }
    assert_int_equal(editor->session.history.step_count, 0);
}

static void a_segment_snaps_onto_another_and_slides_along_it(void **state)
{
    for (int flat = 0; flat < 2; flat++) {
        start(flat ? flat_sticks : sticks);
        double length = vec3_distance(position_of(editor, 3), position_of(editor, 4));
        hands_press(editor, pixel_along(editor, 3, 4, 0.5), BUTTON_LEFT);
        hands_move(editor, pixel_plus(pixel_along(editor, 1, 2, 0.5), 3, 4));
        if (flat)
            assert_int_equal(only_contact(), CONTACT_CROSS);
        hands_hold(editor, WITH_CTRL);
        assert_int_equal(only_contact(), CONTACT_OVERLAP);
        hands_key(editor, 'T', 0);
        hands_hold(editor, 0);
        hands_release(editor, pixel_plus(pixel_along(editor, 1, 2, 0.9), 0, 30), BUTTON_LEFT);
        assert_int_equal(only_contact(), CONTACT_OVERLAP);

        hands_key(editor, 'G', 0);
        hands_key(editor, 'T', 0);
        hands_click(editor, pixel_along(editor, 1, 2, 1.6));
        assert_int_equal(only_contact(), CONTACT_NONE);
        assert_near(vec3_distance(position_of(editor, 3), position_of(editor, 4)), length, 1e-9);
    }
}

static void a_node_snaps_to_nodes_segments_lines_and_the_grid(void **state)
{
    start(sticks);
    hands_hold(editor, WITH_CTRL);
    hands_drag(editor, pixel_of_node(editor, 3), pixel_plus(pixel_of_node(editor, 1), 4, -5));
    assert_true(vec3_equal(position_of(editor, 3), position_of(editor, 1)));
    hands_hold(editor, 0);
    hands_key(editor, 'Z', WITH_CTRL);
    hands_hold(editor, WITH_CTRL);
    hands_drag(editor, pixel_of_node(editor, 3), pixel_plus(pixel_along(editor, 1, 2, 0.6), 0, 6));
    assert_int_equal(only_contact(), CONTACT_CROSS);
    hands_drag(editor, pixel_of_node(editor, 4), pixel_plus(pixel_along(editor, 1, 2, 1.4), 0, 6));
    assert_int_equal(only_contact(), CONTACT_OVERLAP);
    hands_drag(editor, pixel_of_node(editor, 4), (Pixel){611, 97});
    for (int axis = 0; axis < 3; axis++) {
        double value = vec3_component(position_of(editor, 4), axis);
        assert_near(value, strtod(scratch_printf("%.1f", value), NULL), 0);
    }
}

static void in_a_dense_scene_nothing_snaps_to_what_is_hidden(void **state)
{
    Scene *scene = scene_from_text(
        "a.seg", "camera 0 0 9 0 0 0 40\nnode 1 -2 0 0 .2\nnode 2 2 0 0 .2\nsegment 1 2\nnode 3 0 2 0 .1\n");
    for (int i = 0; i < PICK_SPARSE_NODES; i++)
        add_segment(scene, add_node(scene, (Vec3){0.02 * i - 3, 0.3, -30}, 0),
                    add_node(scene, (Vec3){0.02 * i - 3, -0.3, -30}, 0));
    viewport_resize(&editor->view, 800, 600, 1);
    assert_true(editor_open(editor, scene, NULL));
    hands_hold(editor, WITH_CTRL);
    hands_drag(editor, pixel_of_node(editor, 3), pixel_plus(pixel_along(editor, 1, 2, 0.5), 0, 6));
    assert_near(vec3_length(position_of(editor, 3)), 0, 1e-9);
}

static void a_figure_is_built_from_nothing(void **state)
{
    start("");
    hands_key(editor, 'M', WITH_SHIFT);
    hands_double_click(editor, (Pixel){404, 200});
    hands_key(editor, 'E', 0);
    hands_move(editor, (Pixel){397, 350});
    hands_key(editor, 'E', 0); // It finishes one segment and starts the next.
    hands_click(editor, (Pixel){480, 480});
    assert_string_equal(scene_outline(editor->session.scene), "1>2 2>3 2>4");
    assert_pixel(pixel_of_node(editor, 2), ((Pixel){400, 350}));
    assert_pixel(pixel_of_node(editor, 4), ((Pixel){320, 480}));

    double radius = radius_of(3);
    assert_true(radius > 0);
    hands_key(editor, '>', 0);
    hands_key(editor, 'R', 0);
    hands_click(editor, (Pixel){570, 480});
    assert_near(radius_of(4), radius * 1.15 * 2, 1e-12);
    hands_double_click(editor, pixel_along(editor, 1, 2, 0.4));
    hands_key(editor, 'C', 0);
    hands_click(editor, pixel_of_node(editor, 4));
    assert_string_equal(scene_outline(editor->session.scene), "1>5 2>3 2>4 5>2 5>3 5>4");
    assert_int_equal(editor->session.history.step_count, 7);
}

static void selecting_by_click_box_and_connection(void **state)
{
    start(sticks);
    hands_click(editor, pixel_of_node(editor, 1));
    hands_hold(editor, WITH_SHIFT);
    hands_click(editor, pixel_along(editor, 3, 4, 0.5));
    assert_int_equal(selected_count(), 3);
    hands_click(editor, pixel_along(editor, 3, 4, 0.5));
    assert_int_equal(selected_count(), 1);
    hands_hold(editor, 0);
    hands_key(editor, 'L', 0);
    assert_int_equal(selection_only_segment(&editor->session.selection, editor->session.scene), 0);
    hands_key(editor, 'B', 0);
    hands_drag(editor, pixel_plus(pixel_of_node(editor, 4), 20, 20), pixel_plus(pixel_of_node(editor, 4), -20, -20));
    assert_int_equal(selected_count(), 1);
    assert_int_equal(selection_last_node(&editor->session.selection), 3);
    hands_key(editor, 'A', WITH_CTRL);
    assert_int_equal(selected_count(), 4);
    hands_click(editor, corner);
    assert_int_equal(selected_count(), 0);
}

static void rotating_and_scaling_turn_about_the_middle(void **state)
{
    start("camera 0 0 9 0 0 0 40\nnode 1 0 0 0 .1\nnode 2 2 0 0 .1\nsegment 1 2\n");
    hands_key(editor, 'A', WITH_CTRL);
    Pixel middle = pixel_along(editor, 1, 2, 0.5);
    hands_move(editor, pixel_plus(middle, 100, 0));
    hands_key(editor, 'O', 0);
    hands_hold(editor, WITH_CTRL);
    hands_click(editor, pixel_plus(middle, 4, -100));
    assert_near(vec3_distance(position_of(editor, 2), (Vec3){1, 1, 0}), 0, 1e-12);
    hands_hold(editor, 0);
    hands_key(editor, 'S', 0);
    hands_click(editor, pixel_plus(editor->latest.cursor, 180, 0));
    assert_near(vec3_distance(position_of(editor, 2), (Vec3){1, 2, 0}), 0, 1e-12);
    assert_near(radius_of(1), 0.2, 1e-12);
}

static void zooming_and_panning_keep_the_point_under_the_cursor(void **state)
{
    for (int orthographic = 0; orthographic < 2; orthographic++) {
        start(sticks);
        if (orthographic)
            hands_key(editor, '5', 0);
        Pixel node = pixel_of_node(editor, 3);
        double size = viewport_point_size(&editor->view, position_of(editor, 3));
        hands_move(editor, node);
        for (int i = 0; i < 12; i++)
            hands_send(editor, (Input){.kind = INPUT_WHEEL, .wheel = 1});
        assert_pixel(pixel_of_node(editor, 3), node);
        assert_near(size / viewport_point_size(&editor->view, position_of(editor, 3)), pow(1.2, 12), 1e-6);
        for (int id = 1; orthographic && id <= 4; id++)
            assert_true(camera_project(&editor->view.camera, position_of(editor, id)).depth > 0);
        hands_hold(editor, WITH_SHIFT);
        hands_drag(editor, node, corner);
        assert_pixel(pixel_of_node(editor, 3), corner);
        assert_int_equal(editor->session.history.step_count, 0);
    }
}

static void endless_zooming_leaves_a_camera_that_a_file_can_hold(void **state)
{
    for (int variant = 0; variant < 4; variant++) {
        start(variant % 2 ? flat_sticks : "camera 0 0 5 0 0 0 40 ortho\nnode 1 0 0 0 1\n");
        for (int i = 0; i < 200; i++)
            hands_send(editor, (Input){.kind = INPUT_WHEEL, .wheel = variant < 2 ? 10 : -10});
        Viewpoint v = editor->view.viewpoint;
        scene_destroy(scene_from_text("a.seg", scratch_printf("camera %.17g %.17g %.17g %.17g %.17g %.17g %.17g\n",
                                                              v.eye.x, v.eye.y, v.eye.z, v.target.x, v.target.y,
                                                              v.target.z, v.fov_degrees)));
        hands_key(editor, 'F', 0);
        viewport_advance(&editor->view, INFINITY);
        assert_in_range(pixel_of_node(editor, 1).x, 0, 800);
    }
}

static void the_nearer_of_two_nodes_in_line_is_picked(void **state)
{
    start("camera 0 0 9 0 0 0 40 ortho\nnode 1 1 0 -1 .01\nnode 2 1 0 1 .01\nnode 3 1 0 0 .01\n");
    assert_int_equal(pick_at(&editor->session, &editor->view, pixel_plus(pixel_of_node(editor, 1), 4, 0)).index, 1);
}

static void the_nearest_node_is_the_one_that_brute_force_finds(void **state)
{
    Random random = {8};
    viewport_resize(&editor->view, 800, 600, 1);
    assert_true(editor_open(editor, random_scene(&random, 2000, 0), NULL));
    viewport_zoom(&editor->view, (Vec3){0.3, 0, 0}, 4); // Some nodes are now behind the eye.
    for (int i = 0; i < 300; i++) {
        Pixel cursor = {random_between(&random, 0, 800), random_between(&random, 0, 600)}, pixel;
        double least = INFINITY;
        for (uint32_t node = 0; node < editor->session.scene->node_slots; node++)
            if (viewport_project(&editor->view, edit_session_position(&editor->session, node), &pixel))
                least = min_of(least, pixel_distance(pixel, cursor));
        pixel = pixel_of(editor, edit_session_position(&editor->session,
                                                       pick_nearest_node(&editor->session, &editor->view, cursor)));
        assert_near(pixel_distance(pixel, cursor), least, 0.5);
    }
}

static void a_dense_scene_has_handles_only_near_the_cursor(void **state)
{
    Handle handles[PICK_MAX_HANDLES];
    start(sticks);
    assert_int_equal(pick_handles(&editor->session, &editor->view, NULL, handles), 4);
    Random random = {9};
    Scene *dense = random_scene(&random, 2000, 0);
    scene_set_all_radii(dense, 1e-4);
    assert_true(editor_open(editor, dense, NULL));
    assert_int_equal(pick_handles(&editor->session, &editor->view, NULL, handles), 0);
    Pixel cursor = pixel_of(editor, edit_session_position(&editor->session, 0));
    size_t count = pick_handles(&editor->session, &editor->view, &cursor, handles);
    assert_true(count > 0);
    for (size_t i = 0; i < count; i++)
        assert_true(pixel_distance(handles[i].pixel, cursor) < 60);
}

static void the_probe_follows_the_selection_and_drags_without_editing(void **state)
{
    start(sticks);
    hands_click(editor, pixel_along(editor, 3, 4, 0.5));
    hands_key(editor, 'P', 0);
    assert_int_equal(editor->probe.segment, 1);
    assert_true(fabs(segment_projection(editor->probe.point, position_of(editor, 3), position_of(editor, 4)) - 0.5) >
                0.5);
    hands_drag(editor, pixel_of(editor, editor->probe.point), corner);
    assert_pixel(pixel_of(editor, editor->probe.point), corner);
    hands_click(editor, pixel_along(editor, 1, 2, 0.5));
    assert_int_equal(editor->probe.segment, 0);
    assert_int_equal(editor->session.history.step_count, 0);
    hands_key(editor, KEY_DELETE, 0);
    assert_int_equal(editor->probe.segment, NO_INDEX);
}

static void typed_values_are_exact_and_a_slider_is_one_step(void **state)
{
    start(sticks);
    EditSession *session = &editor->session;
    hands_click(editor, pixel_of_node(editor, 2));
    assert_true(property_set_center(session, 1, 0.7, NULL));
    editor_commit(editor, "Move");
    assert_true(vec3_equal(position_of(editor, 2), (Vec3){1, 0.7, -0.4}));
    hands_key(editor, 'L', 0);
    assert_true(property_set_segment_length(session, 2, NULL));
    editor_commit(editor, "Length");
    assert_near(vec3_distance(position_of(editor, 1), position_of(editor, 2)), 2, 1e-12);
    for (int i = 1; i <= 9; i++)
        property_set_blend(session, i / 10.0);
    editor_commit(editor, "Blend");
    assert_near(session->scene->settings.blend, 0.9, 0);
    hands_key(editor, 'Z', WITH_CTRL);
    assert_near(session->scene->settings.blend, 0, 0);

    SelectionSummary summary = {0};
    summary_update(&summary, session);
    assert_near(summary.radius, 0.05, 0);
    property_set_radius(session, 0.3);
    editor_commit(editor, "Radius");
    hands_key(editor, 'A', WITH_CTRL);
    summary_update(&summary, session);
    assert_true(isnan(summary.radius));
}

static void a_typed_place_or_length_is_met_or_refused(void **state)
{
    start("node 1 3 4 0 .1\nnode 2 0 0 0 .1\nnode 3 -3 4 0 .1\nsegment 1 2\nsegment 3 2\n");
    EditSession *session = &editor->session;
    Error error;
    hands_key(editor, 'M', WITH_SHIFT);
    hands_click(editor, pixel_along(editor, 1, 2, 0.5));
    assert_true(property_set_segment_length(session, 10, &error));
    editor_commit(editor, "Length");
    assert_near(vec3_distance(position_of(editor, 3), (Vec3){-6, 8, 0}), 0, 1e-12);
    assert_true(editor_refresh(editor, NULL));

    const char *before = scene_to_text(session->scene);
    assert_false(property_set_center(session, 0, 1, &error));
    assert_string_equal(error.text, HELD_BY_MIRROR);
    assert_false(property_set_center(session, 1, SCENE_MAX_VALUE, &error));
    assert_non_null(strstr(error.text, "limit"));
    assert_string_equal(scene_to_text(session->scene), before);
}

static void the_summary_is_true_of_all_that_is_selected(void **state)
{
    start("segmarch 2\ngroup a color=ff0000\nnode 1 0 0 0 .1\nnode 2 1 0 0 .1\nsegment 1 2\n"
          "group b color=00ff00\nnode 3 2 1 0 .1\nsegment 2 3 .3 .2\n");
    SelectionSummary summary = {0};
    hands_click(editor, pixel_along(editor, 1, 2, 0.5));
    summary_update(&summary, &editor->session);
    assert_true(summary.radius == 0.1 && summary.color == 0xff0000 && !summary.has_mixed_colors);
    hands_key(editor, 'A', WITH_CTRL);
    summary_update(&summary, &editor->session);
    assert_true(isnan(summary.radius) && summary.has_mixed_colors);

    hands_type(editor, "r0.25");
    hands_key(editor, KEY_ENTER, 0);
    property_set_color(&editor->session, 0x0000ff);
    editor_commit(editor, "Colour");
    summary_update(&summary, &editor->session);
    assert_true(summary.radius == 0.25 && summary.color == 0x0000ff && !summary.has_mixed_colors);
    for (int end = 0; end < 4; end++)
        assert_near(scene_segment_radius(editor->session.scene, (uint32_t)end / 2, end % 2), 0.25, 0);
}

static void the_tour_flies_round_the_contacts_both_ways(void **state)
{
    start("node 1 0 0 0 .1\nnode 2 30 0 0 .1\nsegment 1 2\nnode 3 5 -1 0 .1\nnode 4 5 1 0 .1\nsegment 3 4\n"
          "node 5 15 -1 0 .1\nnode 6 15 1 0 .1\nsegment 5 6\nnode 7 25 -1 0 .1\nnode 8 25 1 0 .1\nsegment 7 8\n");
    ContactTour tour = {0};
    contact_tour_update(&tour, editor);
    assert_true(live_contacts_finish(tour.live, editor->session.scene, (LiveContactsOptions){0}, NULL));
    static const double visits[] = {5, 15, 25, 5, 25, 15};
    for (size_t i = 0; i < COUNT_OF(visits); i++) {
        contact_tour_step(&tour, editor, i < 4);
        viewport_advance(&editor->view, INFINITY);
        assert_near(editor->view.viewpoint.target.x, visits[i], 1e-9);
    }
    hands_click(editor, pixel_along(editor, 5, 6, 0.7));
    hands_key(editor, KEY_DELETE, 0);
    contact_tour_update(&tour, editor);
    contact_tour_step(&tour, editor, true);
    assert_near(contact_center(&contact_tour_place(&tour)->contact).x, 25, 1e-9);
    contact_tour_release(&tour);
}

static void the_hint_says_what_a_drag_will_do(void **state)
{
    start(sticks);
    hands_move(editor, corner);
    assert_string_equal(hints_of(editor).items[0].effect, "orbit");
    hands_move(editor, pixel_of_node(editor, 1));
    assert_string_equal(hints_of(editor).items[0].effect, "move the node");
    hands_hold(editor, WITH_SHIFT);
    assert_string_equal(hints_of(editor).items[0].effect, "pan");
}

int main(void)
{
#define TEST(name) cmocka_unit_test_teardown(name, release)
    const struct CMUnitTest tests[] = {
        TEST(the_grabbed_point_stays_under_the_cursor),
        TEST(a_drag_starts_after_three_points),
        TEST(one_end_of_a_clicked_segment_drags_alone),
        TEST(a_flat_scene_stays_exactly_flat),
        TEST(a_lock_changes_one_coordinate_and_escape_none),
        TEST(a_segment_snaps_onto_another_and_slides_along_it),
        TEST(a_node_snaps_to_nodes_segments_lines_and_the_grid),
        TEST(in_a_dense_scene_nothing_snaps_to_what_is_hidden),
        TEST(a_figure_is_built_from_nothing),
        TEST(selecting_by_click_box_and_connection),
        TEST(rotating_and_scaling_turn_about_the_middle),
        TEST(zooming_and_panning_keep_the_point_under_the_cursor),
        TEST(endless_zooming_leaves_a_camera_that_a_file_can_hold),
        TEST(the_nearer_of_two_nodes_in_line_is_picked),
        TEST(the_nearest_node_is_the_one_that_brute_force_finds),
        TEST(a_dense_scene_has_handles_only_near_the_cursor),
        TEST(the_probe_follows_the_selection_and_drags_without_editing),
        TEST(typed_values_are_exact_and_a_slider_is_one_step),
        TEST(a_typed_place_or_length_is_met_or_refused),
        TEST(the_summary_is_true_of_all_that_is_selected),
        TEST(the_tour_flies_round_the_contacts_both_ways),
        TEST(the_hint_says_what_a_drag_will_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
