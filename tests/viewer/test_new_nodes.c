// Where clicks and gestures put new nodes, and how those look.
#include "sculptor.h"

#include "base/allocate.h"
#include "field/field.h"
#include "scene/color.h"

static const char limb[] = "node 1 1 0 0 .6\nnode 2 3 0 0 .3\nsegment 1 2\n";

static void assert_no_two_nodes_coincide(void)
{
    const Scene *scene = editor.session.scene;
    for (const Node *a = scene->nodes; a < scene->nodes + scene->node_slots; a++)
        for (const Node *b = scene->nodes; b < a; b++)
            assert_true(!a->alive || !b->alive || vec3_distance(a->data.position, b->data.position) > 0.01);
}

static void click_after(double pause_s, Pixel pixel)
{
    editor.latest.seconds += pause_s;
    hands_drag(&editor, pixel, pixel);
}

static void a_triple_click_is_a_double_click(void **state)
{
    open_text("a.seg", limb);
    for (int i = 0; i < 3; i++)
        click_after(0, at(3, 0));
    click_after(1, at(3, 2));
    assert_string_equal(scene_outline(editor.session.scene), "1>2 2>3");
    assert_at(3, 3, 2, 0);
}

// On a node, a segment or the backdrop; with snapping, the mirror or pose mode; and after a menu has armed a gesture.
static void no_run_of_clicks_in_one_place_stacks_nodes(void **state)
{
    static const Action before[] = {ACTION_FRAME,     ACTION_MIRROR, ACTION_POSE_MODE,
                                    ACTION_DUPLICATE, ACTION_REPEAT, ACTION_EXTRUDE};
    static const double places[][2] = {{3, 0}, {0.7, 0.3}, {2, 0}, {2, 0.4}, {-2.23, 2.27}, {0.05, 3}};
    Random random = {3};
    for (int trial = 0; trial < 400; trial++) {
        open_text("a.seg", limb);
        const double *place = places[random_below(&random, COUNT_OF(places))];
        Action action = before[random_below(&random, COUNT_OF(before))];
        select_nodes(action == ACTION_EXTRUDE ? 2 : 1, 2);
        if (action != ACTION_FRAME)
            editor_choose(&editor, action);
        // An extrusion that is under way may snap onto another node, as Ctrl asks.
        hands_hold(&editor, random_below(&random, 3) == 0 && action != ACTION_EXTRUDE ? WITH_CTRL : 0);
        for (int i = 0; i < 9; i++)
            click_after(random_below(&random, 4) == 0, pixel_plus(at(place[0], place[1]), random_below(&random, 2), 0));
        editor_interrupt(&editor);
        assert_no_two_nodes_coincide();
    }
}

static void snapping_adds_one_node_to_a_point_of_the_grid(void **state)
{
    open_text("a.seg", "node 1 0 0 0 .01\n");
    hands_hold(&editor, WITH_CTRL);
    for (int i = 0; i < 2; i++)
        hands_double_click(&editor, at(2.099, 2.099)); // too far from (2, 2) to pick the node there
    assert_at(2, 2, 2, 0);
    assert_int_equal(editor.session.scene->node_count, 2);
    assert_told("a node there already");
}

static void a_copy_that_goes_nowhere_is_not_made(void **state)
{
    static const struct {
        Action action;
        const char *keys;
    } cases[] = {{ACTION_EXTRUDE, ""}, {ACTION_EXTRUDE, "EE"},  {ACTION_EXTRUDE, "0"},         {ACTION_DUPLICATE, ""},
                 {ACTION_REPEAT, "4"}, {ACTION_REPEAT, "4\t0"}, {ACTION_REPEAT_AROUND, "3\t0"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        open_text("a.seg", limb);
        hands_click(&editor, at(3, 0));
        perform(cases[i].action);
        enter(cases[i].keys);
        assert_told("added nothing");
        assert_int_equal(editor.session.history.step_count, 0);
        assert_int_equal(editor.session.selection.nodes.count, 1);
    }
}

static void a_node_on_the_surface_takes_its_colour(void **state)
{
    static const char painted[] = "blend 0.3\nnode 1 1 0 0 .6 color=ff0000\nnode 2 3 0 0 .6 color=0000ff\nsegment 1 2\n"
                                  "node 3 2 1 0 .5 color=00ff00\nnode 4 -2 0 0 .5\n";
    static const double places[][2] = {{0.8, 0}, {3.2, 0.1}, {2, -0.2}, {2.1, 0.55}, {-2, 0}};
    for (size_t i = 0; i < 2 * COUNT_OF(places); i++) {
        open_text("a.seg", painted);
        editor.session.mirror = i % 2;
        hands_move(&editor, at(2, 1));
        perform(ACTION_PLACE);
        hands_click(&editor, at(places[i / 2][0], places[i / 2][1]));
        NodeData added = node(5), twin = node(5 + (int64_t)(i % 2));
        perform(ACTION_UNDO);
        assert_int_equal(color_of_node(&added),
                         color_from_linear(field_surface(editor.session.shape, added.position).color));
        assert_int_equal(color_of_node(&twin), color_of_node(&added));
        assert_int_equal(added.style.has_color, places[i / 2][0] > 0);
        if (i < 4)
            assert_int_equal(added.style.color, i < 2 ? 0xff0000 : 0x0000ff);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_triple_click_is_a_double_click),
        TEST(no_run_of_clicks_in_one_place_stacks_nodes),
        TEST(snapping_adds_one_node_to_a_point_of_the_grid),
        TEST(a_copy_that_goes_nowhere_is_not_made),
        TEST(a_node_on_the_surface_takes_its_colour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
