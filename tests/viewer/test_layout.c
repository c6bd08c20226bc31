// Where things land in the window and in its screenshots.
#include "hands.h"

#include "viewer/files/export/screenshot.h"
#include "viewer/ui/word_wrap.h"

#include <stdio.h>

static double count_bytes(const char *bytes, size_t size)
{
    return (double)size;
}

static void text_wraps_at_spaces_and_never_inside_a_number(void **state)
{
    char text[] = "Size 12.375 by 1,000.5, in 0.000123456789 steps\nof 2";
    word_wrap(text, 12, count_bytes);
    assert_string_equal(text, "Size 12.375\nby 1,000.5,\nin\n0.000123456789\nsteps\nof 2");
}

static void framing_keeps_to_what_the_panels_leave_free(void **state)
{
    for (uint64_t seed = 1; seed <= 20; seed++) {
        Random random = {seed};
        Editor editor = {.view.covered = {seed % 3 ? 0 : 220, 40, 230, 38}};
        editor.view.has_side_panels = seed % 3 == 1; // with the left one folded
        double left = editor.view.has_side_panels ? 220 : editor.view.covered.left_px;
        viewport_resize(&editor.view, 800, 450, 1);
        assert_true(editor_open(&editor, random_scene(&random, 20, 0), NULL));
        viewport_look_from(&editor.view, vec3_normalize(random_point(&random, 1)));
        viewport_set_orthographic(&editor.view, seed % 2);
        hands_key(&editor, 'F', 0);
        viewport_advance(&editor.view, INFINITY);
        double nearest_edge = INFINITY;
        for (int corner = 0; corner < 8; corner++) {
            Pixel pixel = pixel_of(&editor, box_corner(shape_bounds(editor.session.shape), corner));
            nearest_edge = min_of(nearest_edge, min_of(min_of(pixel.x - left, 800 - 230 - pixel.x),
                                                       min_of(pixel.y - 40, 450 - 38 - pixel.y)));
        }
        assert_near(nearest_edge, 30, 25);
        editor_release(&editor);
    }
}

static void a_scene_with_no_camera_opens_clear_of_the_panels(void **state)
{
    static const char *const scenes[] = {"node 1 -9 0 0 0.1\nnode 2 9 1 0 0.1\n",
                                         "node 1 0 -9 0 0.1\nnode 2 1 9 0 0.1\n"};
    for (int tall = 0; tall < 2; tall++) {
        Editor editor = {.view.covered = {0, 80, 180, 38}};
        viewport_resize(&editor.view, 800, 450, 1);
        assert_true(editor_open(&editor, scene_from_text("two.seg", scenes[tall]), NULL));
        for (int end = 0; end < 2; end++) {
            Pixel pixel = pixel_of(&editor, editor.session.scene->nodes[end].data.position);
            assert_near(tall ? fabs(pixel.y - 225) / (225 - 80) : fabs(pixel.x - 400) / (400 - 180), 0.87, 0.12);
        }
        editor_release(&editor);
    }
}

static void a_files_camera_steps_back_from_the_panels_unless_it_is_a_close_up(void **state)
{
    for (int is_close = 0; is_close < 2; is_close++) {
        Editor editor = {.view = {.covered = {0, 42, 230, 38}, .timeline_px = 110, .has_side_panels = true}};
        viewport_resize(&editor.view, 1000, 640, 1);
        char text[200];
        (void)snprintf(text, sizeof text,
                       "segmarch 3\ncamera 0 0 %d 0 0 0 30\nnode 1 1 0 0 0 root\nnode 2 0 -2.4 0 0\n"
                       "segment 1 2\npose a\nclip c\nkey 0 a\nkey 1 a\n",
                       is_close ? 5 : 10);
        assert_true(editor_open(&editor, scene_from_text("a.seg", text), NULL));
        if (is_close)
            assert_true(editor.view.viewpoint.eye.z == 5);
        else
            assert_near(pixel_of_node(&editor, 2).y, 640 - 110 - 15, 15);
        assert_true(upright_view_for_file(&editor.upright, &editor.view, editor.session.shape).eye.z ==
                    (is_close ? 5 : 10));
        editor_release(&editor);
    }
}

static void a_screenshot_of_another_shape_shows_all_that_the_window_does(void **state)
{
    RenderSettings window = {{.eye = {0, 0, 8}, .fov_degrees = 40}, 800, 400, .line_width_px = 2};
    Camera before = camera_make(window.viewpoint, 800, 400);
    Vec3 corner = camera_unproject(&before, (Projected){800, 0, 8});
    RenderSettings tall = screenshot_settings(window, (ScreenshotOptions){.width = 1600, .height = 2000});
    Camera after = camera_make(tall.viewpoint, tall.width, tall.height);
    assert_near(camera_project(&after, corner).x_px, 1600, 1e-9);
    assert_near(camera_project(&after, corner).y_px, 600, 1e-9);
    assert_near(tall.line_width_px, 4, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_wraps_at_spaces_and_never_inside_a_number),
        cmocka_unit_test(framing_keeps_to_what_the_panels_leave_free),
        cmocka_unit_test(a_scene_with_no_camera_opens_clear_of_the_panels),
        cmocka_unit_test(a_files_camera_steps_back_from_the_panels_unless_it_is_a_close_up),
        cmocka_unit_test(a_screenshot_of_another_shape_shows_all_that_the_window_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
