// Sketch, the brush and the eyedropper.
#include "sculptor.h"

#include "edit/sculpt/surface_hit.h"
#include "field/field.h"
#include "scene/color.h"
#include "scene/poses/rig.h"

#define scene (editor.session.scene)

static const char ball[] = "node 1 0 0 0 2 color=c06020\n";
enum { ORANGE = 0xc06020, IVORY = 0xf2efe6 };

// Presses at the first point and moves through the others, which are pairs of x and y.
static void draw_through(const double *xy, size_t count)
{
    editor.latest.seconds += 1;
    hands_press(&editor, at(xy[0], xy[1]), BUTTON_LEFT);
    for (size_t i = 2; i < count; i += 2)
        hands_move(&editor, at(xy[i], xy[i + 1]));
}

#define begin_stroke(...) draw_through((const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})))

static void let_go(void)
{
    hands_release(&editor, editor.latest.cursor, BUTTON_LEFT);
}

static void draw_circle(double x, double radius, double turns)
{
    begin_stroke(x + radius, 0);
    for (int i = 1; i <= 100 * turns; i++)
        hands_move(&editor, at(x + radius * cos(i * PI / 50), radius * sin(i * PI / 50)));
    let_go();
}

static uint32_t color_at(double x, double y)
{
    return color_from_linear(field_surface(editor.session.shape, (Vec3){x, y, sqrt(4 - x * x - y * y)}).color);
}

static void a_stroke_becomes_its_corners_in_one_step(void **state)
{
    open_text("a.seg", "");
    perform(ACTION_SKETCH);
    begin_stroke(-3, 0, 0, 0.01, 2, 0, 2, 3);
    assert_true(scene->segment_count >= 2); // the preview
    let_go();
    assert_string_equal(scene_outline(scene), "1>2 2>3");
    assert_near(vec3_distance(node(2).position, (Vec3){2, 0, 0}), 0, 1e-9);
    assert_at(3, 2, 3, 0);
    assert_near(node(1).style.radius, 10 * viewport_point_size(&editor.view, node(1).position), 0.005);
    perform(ACTION_UNDO);
    assert_int_equal(scene->node_count, 0);
}

static void escape_takes_a_stroke_back_and_then_puts_the_pen_down(void **state)
{
    open_text("a.seg", ball);
    const char *before = scene_to_text(scene);
    perform(ACTION_SKETCH);
    begin_stroke(0, 0, 3, 0, 3, 3);
    hands_key(&editor, KEY_ESCAPE, 0);
    let_go();
    assert_string_equal(scene_to_text(scene), before);
    assert_true(editor.sketch.on);
    hands_key(&editor, KEY_ESCAPE, 0);
    assert_false(editor.sketch.on);
}

static void a_stroke_from_a_node_is_joined_to_it_and_mirrored(void **state)
{
    open_text("a.seg", ball);
    editor.session.mirror = true;
    perform(ACTION_SKETCH);
    begin_stroke(0.05, 0.05, 0.03, 3, 3, 3);
    let_go();
    assert_string_equal(scene_outline(scene), "1>2 2>3 3>4 3>5");
    Vec3 beside = {0, 2.5, 0.5}; // Outside the ball it is as thin as the pen, and no cone.
    assert_near(field_at(editor.session.shape, beside), 0.5 - node(3).style.radius, 1e-9);
    assert_int_equal(node(3).style.color, ORANGE);
    assert_symmetric();
}

static void the_mirror_straightens_a_stroke_along_it_and_puts_no_kink_in_one_that_leaves(void **state)
{
    open_text("a.seg", "");
    editor.session.mirror = true;
    perform(ACTION_SKETCH);
    begin_stroke(0.05, 0, -0.07, 1, 0.07, 2, -0.07, 3);
    let_go();
    assert_string_equal(scene_outline(scene), "1>2");
    begin_stroke(0, 0, 1, -3);
    let_go();
    assert_string_equal(scene_outline(scene), "1>2 1>3 1>4");
    assert_symmetric();
}

static void a_stroke_that_comes_round_is_closed_and_can_be_filled(void **state)
{
    open_text("a.seg", "");
    perform(ACTION_SKETCH);
    draw_circle(0, 3, 1);
    // A chord of a circle of radius R strays from it by R (1 - cos(pi / n)), and may by 3 points.
    double least = PI / acos(1 - viewport_point_size(&editor.view, (Vec3){0, 0, 0}));
    assert_in_range(scene->node_count, (uint32_t)least, (uint32_t)least + 2);
    assert_int_equal(scene->segment_count, scene->node_count);
    perform(ACTION_FILL);
    assert_int_equal(scene->face_count, scene->node_count - 2);
}

static void a_stroke_that_ends_on_a_node_is_joined_there_too(void **state)
{
    open_text("a.seg", "node 1 -2 0 0 .2\nnode 2 2 0 0 .2\nsegment 1 2\n");
    perform(ACTION_SKETCH);
    begin_stroke(-2, 0, 0, 3, 2, 0.05);
    let_go();
    assert_int_equal(scene->node_count, 3);
    assert_int_equal(scene->segment_count, 3);
}

static void a_stroke_that_begins_on_the_surface_follows_it(void **state)
{
    for (int toggles = 0; toggles < 3; toggles++) {
        open_text("a.seg", ball);
        perform(ACTION_SKETCH);
        begin_stroke(-1.2, 1.2, 0, 1.2);
        for (int i = 0; i < toggles; i++)
            hands_key(&editor, 'V', 0);
        hands_move(&editor, at(1.2, 1.2));
        let_go();
        assert_true(toggles == 1 ? scene->node_count == 3 : scene->node_count > 4);
        for (const Node *made = scene->nodes + 1; made < scene->nodes + scene->node_slots; made++)
            if (made->alive)
                assert_near(toggles == 1 ? made->data.position.z : vec3_length(made->data.position) - 2, 0, 1e-3);
    }
}

static void the_wheel_sizes_the_stroke_under_way(void **state)
{
    open_text("a.seg", "");
    perform(ACTION_SKETCH);
    begin_stroke(-3, 0, 3, 0);
    hands_wheel(&editor, 5);
    let_go();
    assert_near(node(2).style.radius / viewport_point_size(&editor.view, node(2).position), 20, 0.5);
}

static void the_brush_colours_the_surface_and_lifts_where_there_is_none(void **state)
{
    open_text("a.seg", ball);
    perform(ACTION_BRUSH);
    begin_stroke(-3, 1, 3, 1, 3, -1, -3, -1);
    let_go();
    assert_int_equal(color_at(0.3, 1), IVORY);
    assert_int_equal(color_at(-1.2, -1), IVORY);
    assert_int_equal(color_at(1.9, 0), ORANGE);
    assert_near(field_at(editor.session.shape, (Vec3){0, 1, sqrt(3)}), 0, 1e-12);
    hands_click(&editor, at(0, 0));
    assert_int_equal(color_at(0.05, 0), IVORY);
    assert_int_equal(scene->settings.group_count, 2);
}

static void another_colour_goes_on_top_and_undo_leaves_the_brush_in_hand(void **state)
{
    open_text("a.seg", ball);
    perform(ACTION_BRUSH);
    begin_stroke(-1, 0, 1, 0);
    let_go();
    paint_box_choose(&editor.paints, 0x123456);
    begin_stroke(0, -1, 0, 1);
    let_go();
    assert_int_equal(color_at(0.1, 0), 0x123456);
    assert_int_equal(color_at(0.5, 0), IVORY);
    perform(ACTION_UNDO);
    assert_int_equal(color_at(0.1, 0), IVORY);
    assert_true(editor_has_brush(&editor));
}

static void take_brush(double radius)
{
    perform(ACTION_BRUSH);
    editor.sketch.radius_points = radius / viewport_point_size(&editor.view, (Vec3){0, 0, 0});
}

static Surface surface_at(double x, double y, double z)
{
    return field_surface(editor.session.shape, (Vec3){x, y, z});
}

static void each_part_of_a_brush_stroke_rides_on_the_segment_under_it(void **state)
{
    static const double radii[] = {0.03, 0.15, 0.6}, offsets[] = {-0.15, 0, 0.15};
    for (size_t i = 0; i < COUNT_OF(radii) * COUNT_OF(offsets); i++) {
        open_text("a.seg", "node 1 0 4 0 .5\nnode 2 0 2 0 .4\nnode 3 0 0 0 .3\nnode 4 2 0 0 .35\n"
                           "segment 1 2\nsegment 2 3\nsegment 3 4\n");
        double offset = offsets[i % 3];
        take_brush(radii[i / 3]);
        begin_stroke(offset, 3, offset, offset, 1.8, offset);
        let_go();
        Rig rig;
        assert_true(rig_build(&rig, scene));
        unsigned carriers = 0;
        for (uint32_t slot = 4; slot < scene->node_slots; slot++) {
            if (!scene->nodes[slot].alive)
                continue;
            Vec3 p = scene->nodes[slot].data.position;
            uint32_t carrier = rig.pieces[rig.piece_of[slot]].carrier.nodes[0];
            carriers |= 1U << carrier;
            if (p.x > 0.5 || p.y > 2.3 || (p.y > 0.5 && p.y < 1.7))
                assert_int_equal(carrier, p.x > 0.5 ? 3 : p.y > 2.3 ? 1 : 2);
        }
        rig_release(&rig);
        assert_int_equal(carriers, 2 | 4 | 8);
        for (int step = 0; step < 100; step++) { // The seams do not show.
            Pixel pixel = at(offset, 1.5 + 0.01 * step);
            Ray ray = camera_ray(&editor.view.camera, pixel.x, pixel.y);
            assert_int_equal(surface_hit_under(&editor.session, &(IndexSet){0}, ray).color, IVORY);
        }
    }
}

static void a_brush_that_is_wider_than_a_limb_paints_right_round_it(void **state)
{
    for (int notches = 0; notches < 2; notches++) {
        open_text("a.seg", "node 1 0 3 0 .5 color=c06020\nnode 2 0 -3 0 .5 color=c06020\nsegment 1 2\n");
        take_brush(0.47);
        begin_stroke(0.2, 1, 0.2, 0);
        hands_wheel(&editor, notches);
        let_go();
        assert_int_equal(color_from_linear(surface_at(0, 0.5, 0.5).color), IVORY);
        assert_int_equal(color_from_linear(surface_at(0, 1.45, -0.5).color), notches ? IVORY : ORANGE);
        assert_int_equal(color_from_linear(surface_at(0, 1.6, 0.5).color), ORANGE);
    }
}

static void a_brush_stroke_along_the_mirror_is_put_on_it(void **state)
{
    open_text("a.seg", ball);
    editor.session.mirror = true;
    perform(ACTION_BRUSH);
    begin_stroke(0.03, -1, 0.03, 1);
    let_go();
    assert_true(scene->segment_count > 0);
    for (uint32_t slot = 0; slot < scene->node_slots; slot++)
        assert_true(!scene->nodes[slot].alive || scene->nodes[slot].data.position.x == 0);
}

static void a_new_colour_takes_the_finish_that_it_begins_on(void **state)
{
    for (int is_chosen = 0; is_chosen < 2; is_chosen++) {
        open_text("a.seg", "segmarch 3\ngroup fur finish=matte\nnode 1 0 0 0 2\n"
                           "group eye finish=glossy\nnode 2 4 0 0 1\n");
        editor.session.group = scene->settings.group_order[0];
        perform(ACTION_BRUSH);
        if (is_chosen)
            scene->groups[editor.session.group].finish = FINISH_METAL;
        hands_click(&editor, at(4, 0));
        assert_int_equal(scene->groups[editor.session.group].finish, is_chosen ? FINISH_METAL : FINISH_GLOSSY);
        paint_box_choose(&editor.paints, 0x123456);
        begin_stroke(0, 0, 1, 0);
        let_go();
        assert_int_equal(color_at(0.5, 0), 0x123456);
        assert_int_equal(surface_at(0, 0, 2).finish, FINISH_MATTE);
    }
}

static void a_node_added_on_the_surface_shows_as_paint_and_is_picked_there(void **state)
{
    open_text("a.seg", ball);
    hands_move(&editor, at(1, 0));
    enter("A");
    perform(ACTION_PAINT);
    assert_int_equal(color_at(1, 0.3), IVORY);
    assert_near(field_at(editor.session.shape, (Vec3){1, 0, sqrt(3)}), 0, 1e-12);
    hands_key(&editor, KEY_ESCAPE, 0);
    hands_click(&editor, at(1, 0.3));
    assert_int_equal(scene->groups[editor.session.group].op, GROUP_PAINT);
}

static void a_new_cut_or_paint_has_the_finish_that_it_lies_on(void **state)
{
    for (int paints = 0; paints < 2; paints++) {
        open_text("a.seg", "segmarch 3\ngroup fur finish=matte\nnode 1 0 0 0 2\n"
                           "group gold finish=metal\nnode 2 4 0 0 1\n");
        hands_click(&editor, at(4, 0));
        hands_move(&editor, at(0, 0));
        enter("A");
        viewport_look_from(&editor.view, (Vec3){1, 0, 0});
        perform(paints ? ACTION_PAINT : ACTION_CUT);
        assert_int_equal(scene->groups[editor.session.group].finish, paints ? FINISH_MATTE : FINISH_SATIN);
        assert_int_equal(surface_at(0, 0, paints ? 2 : 1.5).finish, FINISH_MATTE);
    }
}

static void a_filled_stroke_turns_into_paint_whole(void **state)
{
    open_text("a.seg", "segmarch 3\nnode 1 -5 -3 0 .01\nnode 2 5 -3 0 .01\nnode 3 0 5 0 .01\nface 1 2 3\n");
    perform(ACTION_SKETCH);
    draw_circle(0, 1, 1);
    perform(ACTION_FILL);
    perform(ACTION_PAINT);
    assert_false(editor.sketch.on);
    assert_near(field_at(editor.session.shape, (Vec3){1, 0, 0.01}), 0, 1e-12);
    assert_int_equal(color_from_linear(field_surface(editor.session.shape, (Vec3){0.2, 0.1, 0.01}).color), IVORY);
    hands_move(&editor, at(0, 2));
    enter("A");
    assert_true(edit_session_radius(&editor.session, selection_last_node(&editor.session.selection)) > 0.05);
}

static void the_eyedropper_colours_the_selection_and_the_colour_is_remembered(void **state)
{
    open_text("a.seg", "node 1 0 0 0 2 color=c06020\nnode 2 4 0 0 .5\n");
    select_nodes(2);
    perform(ACTION_EYEDROPPER);
    hands_click(&editor, at(1, 1));
    assert_int_equal(node(2).style.color, ORANGE);
    assert_int_equal(selection_last_node(&editor.session.selection), 1);
    paint_box_remember(&editor.paints, 0x010203);
    paint_box_remember(&editor.paints, ORANGE);
    assert_int_equal(editor.paints.recent_count, 2);
    assert_int_equal(editor.paints.recent[1], ORANGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_stroke_becomes_its_corners_in_one_step),
        TEST(escape_takes_a_stroke_back_and_then_puts_the_pen_down),
        TEST(a_stroke_from_a_node_is_joined_to_it_and_mirrored),
        TEST(the_mirror_straightens_a_stroke_along_it_and_puts_no_kink_in_one_that_leaves),
        TEST(a_stroke_that_comes_round_is_closed_and_can_be_filled),
        TEST(a_stroke_that_ends_on_a_node_is_joined_there_too),
        TEST(a_stroke_that_begins_on_the_surface_follows_it),
        TEST(the_wheel_sizes_the_stroke_under_way),
        TEST(the_brush_colours_the_surface_and_lifts_where_there_is_none),
        TEST(another_colour_goes_on_top_and_undo_leaves_the_brush_in_hand),
        TEST(each_part_of_a_brush_stroke_rides_on_the_segment_under_it),
        TEST(a_brush_that_is_wider_than_a_limb_paints_right_round_it),
        TEST(a_brush_stroke_along_the_mirror_is_put_on_it),
        TEST(a_new_colour_takes_the_finish_that_it_begins_on),
        TEST(a_node_added_on_the_surface_shows_as_paint_and_is_picked_there),
        TEST(a_new_cut_or_paint_has_the_finish_that_it_lies_on),
        TEST(a_filled_stroke_turns_into_paint_whole),
        TEST(the_eyedropper_colours_the_selection_and_the_colour_is_remembered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
