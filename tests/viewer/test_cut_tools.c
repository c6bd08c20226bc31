// Cuts, planes and the up axis, by mouse and keyboard.
#include "hands.h"

#include "edit/groups/group_edit.h"
#include "field/field.h"
#include "viewer/picking/ghosts.h"

static Editor instance, *const editor = &instance;

// A ball with an eye in a socket, and a groove that sticks out at both ends.
static const char head[] =
    "segmarch 2\ncamera 0 0 6 0 0 0 40\nnode 1 0 0 0 1\n"
    "group hollows op=cut\nnode 2 0 .5 .8 .35\nnode 3 -1.5 -.4 .9 .25\nnode 4 1.5 -.4 .9 .25\nsegment 3 4\n"
    "group eye\nnode 5 0 .5 .8 .15\n";

static int start(void **state)
{
    viewport_resize(&editor->view, 800, 600, 1);
    return !editor_open(editor, scene_from_text("a.seg", head), NULL) || !editor_refresh(editor, NULL);
}

static int release(void **state)
{
    editor_release(editor);
    instance = (Editor){0};
    return 0;
}

static const char *click_group(Vec3 p)
{
    hands_click(editor, pixel_of(editor, p));
    const EditSession *session = &editor->session;
    return session->selection.nodes.count > 0 ? scene_group_name(session->scene, session->group) : "nothing";
}

static size_t ghost_count(Vec3 under_cursor)
{
    Ghost ghosts[GHOST_MAX_COUNT];
    Pixel cursor = pixel_of(editor, under_cursor);
    return ghosts_find(&editor->session, &editor->view, &cursor, ghosts);
}

static void a_ghost_shows_near_the_cursor_or_in_the_active_group(void **state)
{
    Vec3 far = {2, 1.5, 0};
    assert_int_equal(ghost_count(far), 0);
    assert_int_equal(ghost_count((Vec3){1.3, -0.1, 0.9}), 1);
    click_group(position_of(editor, 4));
    assert_int_equal(ghost_count(far), 2);
    hands_key(editor, KEY_ESCAPE, 0);
    assert_int_equal(ghost_count(far), 0);
}

static void a_cut_is_picked_by_its_face_or_its_axis_and_an_eye_through_its_socket(void **state)
{
    Vec3 in_the_air = {1.2, -0.25, 0.9};
    assert_string_equal(click_group(in_the_air), "nothing");
    assert_string_equal(click_group((Vec3){1.2, -0.4, 0.9}), "hollows");
    assert_string_equal(click_group(in_the_air), "hollows");
    assert_string_equal(click_group((Vec3){0.1, 0.5, 0.8}), "eye");
    assert_string_equal(click_group(position_of(editor, 5)), "eye");
    assert_string_equal(click_group((Vec3){0.25, 0.5, 0.7}), "hollows");
    assert_string_equal(click_group(position_of(editor, 2)), "hollows");
    assert_string_equal(click_group((Vec3){0.7, 0.2, 0.7}), "main");
}

static void the_carving_follows_a_dragged_cut(void **state)
{
    Vec3 before = {0, -0.4, 0.8}, after = {0, 0, 0.8};
    hands_press(editor, pixel_along(editor, 3, 4, 0.9), BUTTON_LEFT);
    hands_move(editor, pixel_of(editor, (Vec3){1.2, 0, 0.9}));
    assert_true(field_at(editor->session.shape, before) < 0);
    assert_true(field_at(editor->session.shape, after) > 0);
}

static void a_node_placed_on_the_surface_goes_to_the_active_cut_and_shows_it(void **state)
{
    group_edit_add(&editor->session, "dent", (SceneGroup){.op = GROUP_CUT, .hidden = true});
    editor_commit(editor, "New group");
    Vec3 surface = {0.8, 0, 0.6};
    hands_key(editor, 'A', 0);
    hands_click(editor, pixel_of(editor, surface));
    assert_near(vec3_distance(position_of(editor, 6), surface), 0, 1e-3);
    assert_true(field_at(editor->session.shape, vec3_scale(surface, 0.95)) > 0);
}

static Pixel plane_handle(void)
{
    return pixel_of(editor, plane_tool_outline(&editor->session, &editor->view, 0).handle);
}

static void a_plane_slides_with_its_handle_in_one_step(void **state)
{
    const Scene *scene = editor->session.scene;
    hands_key(editor, 'B', WITH_SHIFT);
    hands_key(editor, 'B', WITH_SHIFT);
    assert_int_equal(scene->settings.plane_count, 1);
    double offset = scene->settings.planes[0].offset;
    hands_click(editor, plane_handle());
    assert_int_equal(editor->session.history.step_count, 1);

    Vec3 handle = plane_tool_outline(&editor->session, &editor->view, 0).handle;
    hands_drag(editor, plane_handle(), pixel_of(editor, vec3_add(handle, (Vec3){0, 0.3, 0})));
    assert_near(scene->settings.planes[0].offset, offset - 0.3, 0.005);
    assert_int_equal(editor->session.history.step_count, 2);

    hands_press(editor, plane_handle(), BUTTON_LEFT);
    hands_move(editor, pixel_plus(plane_handle(), 0, 40));
    hands_key(editor, KEY_ESCAPE, 0);
    assert_near(scene->settings.planes[0].offset, offset - 0.3, 0.005);
    hands_key(editor, KEY_DELETE, 0);
    assert_int_equal(scene->settings.plane_count, 0);
    assert_int_equal(scene->node_count, 5);
}

static void with_z_up_the_views_and_the_orbit_keep_z_upright(void **state)
{
    const Camera *camera = &editor->view.camera;
    hands_key(editor, 'U', WITH_SHIFT);
    assert_true(vec3_equal(camera->up, (Vec3){0, 0, 1}));
    hands_drag(editor, (Pixel){20, 20}, (Pixel){90, 60});
    assert_near(camera->right.z, 0, 0);
    assert_true(camera->eye.z > 0);
    hands_key(editor, '7', 0);
    assert_true(vec3_equal(camera->forward, (Vec3){0, 0, -1}));
    hands_key(editor, '1', 0);
    assert_true(vec3_equal(camera->forward, (Vec3){0, 1, 0}));
    hands_key(editor, 'Z', WITH_CTRL);
    assert_true(vec3_equal(camera->up, (Vec3){0, 1, 0}));
}

static void showing_a_group_that_is_over_the_budget_is_refused(void **state)
{
    Scene *scene = editor->session.scene;
    uint16_t crowd =
        (uint16_t)scene_add_group(scene, (SceneGroup){.has_blend = true, .blend = 100, .hidden = true}, NULL);
    for (int i = 0; i < 2500; i++)
        scene_add_node(
            scene, (NodeData){.id = 10 + i, .position = {0.01 * i, 3, 0}, .style.radius = 0.01, .style.group = crowd},
            NULL);
    editor->session.group = crowd;
    hands_key(editor, 'H', WITH_SHIFT);
    assert_true(editor->notice.is_problem);
    assert_true(scene->groups[crowd].hidden);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, start, release)
    const struct CMUnitTest tests[] = {
        TEST(a_ghost_shows_near_the_cursor_or_in_the_active_group),
        TEST(a_cut_is_picked_by_its_face_or_its_axis_and_an_eye_through_its_socket),
        TEST(the_carving_follows_a_dragged_cut),
        TEST(a_node_placed_on_the_surface_goes_to_the_active_cut_and_shows_it),
        TEST(a_plane_slides_with_its_handle_in_one_step),
        TEST(with_z_up_the_views_and_the_orbit_keep_z_upright),
        TEST(showing_a_group_that_is_over_the_budget_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
