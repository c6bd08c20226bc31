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

static void an_axon_shows_on_white_at_print_size(void **state)
{
    Image image = rendered(run_segmarch("render", "line.swc", "-o", "line.png", "--size", "3000x2000", "--samples", "1",
                                        "--renderer", "cpu", "--background", "white"));
    double darkness = 0;
    for (int y = 980; y < 1020; y++)
        darkness += 1 - pixel_at(image, 800, y)[1] / 255.0;
    assert_true(darkness > 0.5);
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
        cmocka_unit_test(an_axon_shows_on_white_at_print_size),
        cmocka_unit_test(bad_values_are_refused),
    };
    return cmocka_run_group_tests(tests, write_scene, NULL);
}
