// segmarch render's flags for figures.
#include "base/allocate.h"
#include "png_reader.h"
#include "program.h"

// A level line 100 long, far thinner than a pixel: axon on the left, and dendrite on the right.
static int write_scene(void **state)
{
    scratch_write("line.swc", "1 2 0 0 0 0.001 -1\n2 2 49 0 0 0.001 1\n3 3 51 0 0 0.001 2\n4 3 100 0 0 0.001 3\n");
    return 0;
}

// Two pixels to a unit, with the line along the middle.
#define render_line(...)                                                                                               \
    run_segmarch("render", "line.swc", "-o", "line.png", "--size", "240x200", "--samples", "16", "--camera",           \
                 "50 0 50  50 0 0  90 ortho", __VA_ARGS__)

static Image rendered(Outcome outcome)
{
    assert_status(outcome, 0);
    return picture_read_png(scratch_path("line.png"));
}

static const uint8_t *pixel_at(Image image, int x, int y)
{
    return image.rgba + 4 * ((size_t)y * (size_t)image.width + (size_t)x);
}

// In whole pixels' worth.
static double cover_in(Image image, int left, int top, int right, int bottom)
{
    double cover = 0;
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++)
            cover += pixel_at(image, x, y)[3] / 255.0;
    return cover;
}

static void every_renderer_takes_the_width_and_the_colours(void **state)
{
    const char *renderers[] = {"cpu", "gpu", "plain"};
    for (size_t i = 0; i < COUNT_OF(renderers); i++) {
        Image image = rendered(render_line("--renderer", renderers[i], "--background", "transparent", "--line-width",
                                           "6", "--color-by", "type"));
        assert_near(cover_in(image, 60, 80, 61, 120), 6, 0.3);
        assert_true(pixel_at(image, 60, 100)[2] > pixel_at(image, 60, 100)[0] + 40);
        assert_true(pixel_at(image, 180, 100)[0] > pixel_at(image, 180, 100)[2] + 40);
        assert_true(cover_in(image, 0, 130, 120, 200) > 200); // the legend
    }
}

static void the_plain_picture_has_no_captions(void **state)
{
    Image image = rendered(render_line("--renderer", "cpu", "--background", "transparent"));
    assert_near(cover_in(image, 60, 80, 61, 120), 1.1, 0.15);
    assert_near(cover_in(image, 0, 110, 240, 200), 0, 0);
}

static void the_scale_bar_is_as_long_as_it_says(void **state)
{
    Outcome outcome = render_line("--renderer", "cpu", "--background", "transparent", "--scale-bar", "um");
    assert_near(cover_in(rendered(outcome), 0, 185, 240, 186), 2 * 50, 0.01);
    assert_string_equal(outcome.err, "");
    outcome = run_segmarch("render", "line.swc", "-o", "line.png", "--size", "9x9", "--renderer", "cpu", "--camera",
                           "50 0 50  50 0 0  90", "--scale-bar", "\xff\n%s");
    assert_status(outcome, 0);
    assert_contains(outcome.err, "in perspective");
}

// In pixels, of all that is drawn.
static void measure_picture(Image image, double *width, double *height)
{
    *width = *height = 0;
    for (int x = 0; x < image.width; x++)
        *width += cover_in(image, x, 0, x + 1, image.height) > 0.5;
    for (int y = 0; y < image.height; y++)
        *height += cover_in(image, 0, y, image.width, y + 1) > 0.5;
}

#define render_clear(...)                                                                                              \
    run_segmarch("render", "-o", "line.png", "--size", "400x400", "--samples", "4", "--renderer", "cpu",               \
                 "--background", "transparent", __VA_ARGS__)

static void a_view_looks_along_its_axis_and_fills_the_picture(void **state)
{
    // Arms of 1000, 10 and 20 along X, Y and Z. The first is far longer than the picture is wide when it is end on.
    scratch_write("arms.seg", "segmarch 1\ncamera 5 5 5 0 0 0 40\nnode 1 0 0 0 0.01\nnode 2 1000 0 0 0.01\n"
                              "node 3 0 10 0 0.01\nnode 4 0 0 20 0.01\nsegment 1 2\nsegment 1 3\nsegment 1 4\n");
    const struct {
        const char *view, *up;
        double width, height;
    } cases[] = {{"front", "y", 1000, 10}, {"side", "y", 20, 10}, {"top", "y", 1000, 20},
                 {"front", "z", 1000, 20}, {"side", "z", 10, 20}, {"top", "z", 1000, 10}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double width, height, scale = 0.88 * 400 / max_of(cases[i].width, cases[i].height);
        measure_picture(rendered(render_clear("arms.seg", "--view", cases[i].view, "--up", cases[i].up)), &width,
                        &height);
        assert_near(width, scale * cases[i].width, 2);
        assert_near(height, scale * cases[i].height, 2);
    }
    assert_refused(render_line("--view", "top"), "--view and --camera");
}

static void a_figure_with_a_scale_bar_can_be_measured(void **state)
{
    // Thinnest along X, and 100 long in Z.
    scratch_write("bent.seg", "segmarch 3\nunit um\nnode 1 0 0 0 0.01\nnode 2 9 30 100 0.01\nsegment 1 2\n");
    Outcome outcome = render_clear("bent.seg", "--scale-bar", "auto");
    Image image = rendered(outcome), upper = image;
    assert_string_equal(outcome.err, "");
    upper.height = 300;
    double width, height, bar = cover_in(image, 0, 385, 400, 386); // It says 20 µm.
    measure_picture(upper, &width, &height);
    assert_near(20 * width / bar, 100, 0.6);
    assert_near(20 * height / bar, 30, 0.6);
    size_t size = 4 * (size_t)400 * 400;
    const uint8_t *automatic = memcpy(scratch_memory(size), image.rgba, size);
    assert_memory_equal(rendered(render_clear("bent.seg", "--scale-bar", "um")).rgba, automatic, size);
    assert_contains(render_clear("bent.seg", "--scale-bar", "mm").err, "the scene is in micrometres");
}

static void between_marks_only_the_contacts_of_two_groups(void **state)
{
    scratch_write("cross.csv", "x1,y1,x2,y2,r,group\n-9,0,9,0,0.01,a\n-5,-2,-5,2,0.01,a\n5,-2,5,2,0.01,b\n");
    double plain = cover_in(rendered(render_clear("cross.csv")), 0, 0, 200, 400);
    assert_true(cover_in(rendered(render_clear("cross.csv", "--contacts")), 0, 0, 200, 400) > plain + 20);
    Image image = rendered(render_clear("cross.csv", "--between"));
    assert_near(cover_in(image, 0, 0, 200, 400), plain, 0);
    assert_true(cover_in(image, 200, 0, 400, 400) > plain + 20);
}

static void an_axon_shows_on_white_at_print_size(void **state)
{
    Image image = rendered(run_segmarch("render", "line.swc", "-o", "line.png", "--size", "3000x2000", "--samples", "1",
                                        "--renderer", "cpu", "--background", "white"));
    double darkness = 0;
    for (int y = 980; y < 1020; y++)
        darkness += 1 - pixel_at(image, 800, y)[1] / 255.0;
    assert_true(darkness > 0.5);
}

static void a_camera_inside_the_solid_is_pointed_out(void **state)
{
    assert_contains(render_clear("line.swc", "--size", "9x9", "--camera", "9 0 0  0 0 0  45").err, "inside the solid");
}

static void bad_values_are_refused(void **state)
{
    assert_refused(render_line("--color-by", "depth"), "own|type");
    assert_refused(render_line("--line-width", "0"), "--line-width");
    assert_refused(render_line("--line-width", "101"), "100");
    assert_refused(render_line("--scale-bar", scratch_printf("%070d", 0)), "63 bytes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_renderer_takes_the_width_and_the_colours),
        cmocka_unit_test(the_plain_picture_has_no_captions),
        cmocka_unit_test(the_scale_bar_is_as_long_as_it_says),
        cmocka_unit_test(a_view_looks_along_its_axis_and_fills_the_picture),
        cmocka_unit_test(a_figure_with_a_scale_bar_can_be_measured),
        cmocka_unit_test(between_marks_only_the_contacts_of_two_groups),
        cmocka_unit_test(an_axon_shows_on_white_at_print_size),
        cmocka_unit_test(a_camera_inside_the_solid_is_pointed_out),
        cmocka_unit_test(bad_values_are_refused),
    };
    return cmocka_run_group_tests(tests, write_scene, NULL);
}
