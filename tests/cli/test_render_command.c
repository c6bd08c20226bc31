// segmarch render and segmarch bench: the flags and the files. tests/render checks the pictures themselves.
#include "base/allocate.h"
#include "base/os/platform.h"
#include "png_reader.h"
#include "program.h"
#include "window_driver.h"

#include <stdlib.h>

#define NO_EGL_DRIVER "__EGL_VENDOR_LIBRARY_FILENAMES=/nonexistent"

// With no EGL driver and no display, this is a machine without OpenGL.
static const RunOptions without_gl = {.environment = {NO_EGL_DRIVER, "DISPLAY", "WAYLAND_DISPLAY"}};

#define render_ball(...) run_segmarch("render", "ball.seg", "--size", "33x21", __VA_ARGS__)

static int write_scenes(void **state)
{
    scratch_write("ball.seg", "segmarch 1\ncamera 0 0 5 0 0 0 45\nnode 1 0 0 0 1 color=e03020\n");
    scratch_write("rod.seg", "segmarch 1\nnode 1 0 0 -3 0.3\nnode 2 0 0 3 0.3\nnode 3 2 1 0 0.3\nnode 4 -2 -1 0 0.3\n"
                             "segment 1 2\n");
    return 0;
}

static float depth_at(const char *name, int x, int y)
{
    DepthImage image = picture_read_pfm(scratch_path(name));
    return image.distances[y * image.width + x];
}

// As 0xRRGGBBAA.
static uint32_t color_at(const char *name, size_t x, size_t y)
{
    Image image = picture_read_png(scratch_path(name));
    const uint8_t *pixel = image.rgba + 4 * (y * (size_t)image.width + x);
    return (uint32_t)pixel[0] << 24 | pixel[1] << 16 | pixel[2] << 8 | pixel[3];
}

static void each_renderer_writes_depth_and_a_picture(void **state)
{
    const char *renderers[] = {"gpu", "plain", "cpu"};
    for (size_t i = 0; i < COUNT_OF(renderers); i++) {
        assert_status(render_ball("-o", "depth", "--pass", "depth", "--renderer", renderers[i]), 0);
        assert_near(depth_at("depth", 16, 10), 4, 1e-3);
        assert_near(depth_at("depth", 0, 0), 0, 0);
        Outcome outcome = render_ball("-o", "ball.PNG", "--samples", "2", "--renderer", renderers[i]);
        assert_status(outcome, 0);
        assert_string_equal(outcome.out, "");
        assert_int_equal(picture_read_png(scratch_path("ball.PNG")).height, 21);
        uint32_t middle = color_at("ball.PNG", 16, 10);
        assert_true(middle >> 24 > (middle >> 16 & 0xff) + 30);
    }
}

static void the_camera_flag_replaces_the_files(void **state)
{
    assert_status(render_ball("-o", "side.pfm", "--camera", "-9 0 0, 0 0 0, 30"), 0);
    assert_near(depth_at("side.pfm", 16, 10), 8, 1e-3);
    // The picture is 4.2 high, so a pixel is 0.2, and this ray passes 0.6 from the centre.
    assert_status(render_ball("-o", "flat.pfm", "--camera", "0 0 2.1 0 0 0 90 ortho"), 0);
    assert_near(depth_at("flat.pfm", 19, 10), 2.1 - 0.8, 1e-3);

    const char *wrong[][2] = {{"0 0 5 0 0 0", "7 numbers"},
                              {"0 0 5 0 0 0 45 1", "7 numbers"},
                              {"0 0 5 0 0 0 45 orthodox", "7 numbers"},
                              {"0 0 nan 0 0 0 45", "7 numbers"},
                              {"0 0 5 0 0 0 180", "field of view"},
                              {"0 0 5 0 0 0 0", "field of view"},
                              {"1 2 3 1 2 3 45", "the same point"},
                              {"0 0 1e16 0 0 0 45", "limit"}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_refused(render_ball("-o", "never.png", "--camera", wrong[i][0]), wrong[i][1]);
}

static void the_background_is_the_colour_asked_for(void **state)
{
    const char *words[] = {"#1e2430", "f80", "white"};
    const uint32_t colors[] = {0x1e2430ff, 0xff8800ff, 0xffffffff};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        assert_status(render_ball("-o", "back.png", "--samples", "1", "--background", words[i]), 0);
        assert_int_equal(color_at("back.png", 0, 0), colors[i]);
    }
    assert_status(render_ball("-o", "back.png", "--samples", "1", "--background", "transparent"), 0);
    assert_int_equal(color_at("back.png", 0, 0) & 0xff, 0);
    assert_int_equal(color_at("back.png", 16, 10) & 0xff, 0xff);
    assert_refused(render_ball("-o", "back.png", "--background", "12345"), "--background must be");
}

static void the_plain_renderer_takes_four_samples_by_default(void **state)
{
    assert_status(render_ball("-o", "default.png", "--renderer", "plain"), 0);
    assert_status(render_ball("-o", "four.png", "--renderer", "plain", "--samples", "4"), 0);
    size_t size, four_size;
    const char *by_default = scratch_read(scratch_path("default.png"), &size);
    const char *four = scratch_read(scratch_path("four.png"), &four_size);
    assert_int_equal(size, four_size);
    assert_memory_equal(by_default, four, size);
}

static void a_turntable_circles_the_target(void **state)
{
    assert_status(render_ball("-o", "turn.pfm", "--turntable", "4", "--camera", "0 0 5.5 0 0 0.5 45"), 0);
    assert_near(depth_at("turn_0000.pfm", 16, 10), 4.5, 1e-3);
    assert_near(depth_at("turn_0001.pfm", 16, 10), 5 - sqrt(0.75), 1e-3);
    assert_near(depth_at("turn_0002.pfm", 16, 10), 3.5, 1e-3);
    assert_near(depth_at("turn_0003.pfm", 16, 10), 5 - sqrt(0.75), 1e-3);
    assert_int_equal(platform_status(scratch_path("turn_0004.pfm")).kind, PATH_MISSING);
    assert_int_equal(platform_status(scratch_path("turn.pfm")).kind, PATH_MISSING);
}

static void a_turntable_with_no_camera_keeps_the_scene_in_view(void **state)
{
    enum { SIDE = 48, FRAMES = 8 };
    assert_status(run_segmarch("render", "rod.seg", "-o", "rod.pfm", "--size", "48x48", "--turntable", "8"), 0);
    for (int frame = 0; frame < FRAMES; frame++) {
        DepthImage image = picture_read_pfm(scratch_path(scratch_printf("rod_%04d.pfm", frame)));
        int hits = 0;
        for (int i = 0; i < SIDE * SIDE; i++) {
            bool border = i % SIDE % (SIDE - 1) == 0 || i / SIDE % (SIDE - 1) == 0;
            assert_false(border && image.distances[i] > 0);
            hits += image.distances[i] > 0;
        }
        assert_true(hits > 10);
    }
}

static void only_the_default_renderer_falls_back(void **state)
{
    Outcome outcome = run_segmarch_with(without_gl, "render", "ball.seg", "-o", "soft.pfm", "--size", "33x21");
    assert_status(outcome, 0);
    assert_contains(outcome.err, "using the cpu renderer");
    assert_near(depth_at("soft.pfm", 16, 10), 4, 1e-3);
    assert_refused(run_segmarch_with(without_gl, "render", "ball.seg", "-o", "never.png", "--renderer", "gpu"),
                   "OpenGL");
    assert_refused(run_segmarch_with(without_gl, "render", "ball.seg", "-o", "never.png", "--renderer=plain"),
                   "OpenGL");
    assert_refused(run_segmarch_with(without_gl, "bench", "ball.seg"), "OpenGL");
    assert_int_equal(platform_status(scratch_path("never.png")).kind, PATH_MISSING);
}

static void without_egl_a_hidden_window_gives_the_context(void **state)
{
    const RunOptions without_egl = {.environment = {NO_EGL_DRIVER}};
    Outcome outcome = run_segmarch_with(without_egl, "render", "ball.seg", "-o", "hidden.pfm", "--size", "33x21");
    assert_status(outcome, 0);
    assert_null(strstr(outcome.err, "cpu"));
    assert_near(depth_at("hidden.pfm", 16, 10), 4, 1e-3);
    assert_status(run_segmarch_with(without_egl, "bench", "ball.seg", "--size", "33x21", "--frames", "2"), 0);
}

// The scene is missing too, so each message shows that the output was looked at first.
// The ripple is added to the distance, so it moves a ball's surface along the axis by as much.
static void edited_shaders_see_the_scenes_coordinates_and_the_time(void **state)
{
    const char *shaders = SOURCE_FOLDER "/shaders";
    assert_status(program_run((RunOptions){0}, (const char *[]){"cp", "-R", shaders, "mine", NULL}), 0);
    assert_string_equal(render_ball("-o", "same.pfm", "--shaders", "mine").err, "");
    const char *source = scratch_read(scratch_path("mine/capsule.glsl"), NULL), *at = strstr(source, "b.xyz) - a.w;");
    assert_non_null(at);
    scratch_write("mine/capsule.glsl", scratch_printf("%.*sb.xyz) + 0.1 * sin(p.y + iTime)%s", (int)(at - source),
                                                      source, at + strlen("b.xyz)")));
    scratch_write("high.seg", "segmarch 1\ncamera 0 7 50 0 7 0 5\nnode 1 0 7 0 1\n");
    Outcome outcome = run_segmarch("render", "high.seg", "--size=33x21", "--shaders=mine", "--time=2", "-o", "a.pfm");
    assert_contains(outcome.err, "so the plain renderer draws it");
    assert_near(depth_at("a.pfm", 16, 10), 49 + 0.1 * sin(7 + 2), 1e-3);
    assert_status(run_segmarch("render", "high.seg", "--size=33x21", "--shaders=mine", "--turntable=2", "--fps=0.25",
                               "-o", "b.pfm"),
                  0);
    assert_near(depth_at("b_0001.pfm", 16, 10), 49 + 0.1 * sin(7 + 4), 1e-3);

    assert_refused(render_ball("-o", "c.png", "--time=1"), "--time needs --clip NAME or --shaders DIR");
    assert_refused(render_ball("-o", "c.png", "--shaders=absent"), "no folder");
    assert_refused(render_ball("-o", "c.png", "--shaders=mine", "--renderer=cpu"), "runs no shaders");
    assert_refused(run_segmarch_with(without_gl, "render", "ball.seg", "-o", "c.png", "--shaders=mine"), "OpenGL");
    scratch_write("mine/capsule.glsl", "\nnonsense;\n");
    assert_refused(render_ball("-o", "c.png", "--shaders=mine", "--renderer=plain"), "capsule.glsl:2: ");
}

static void a_bad_output_is_refused_before_any_work(void **state)
{
    assert_refused(run_segmarch("render", "absent.seg", "-o", "absent/a.png"), "absent/a.png: cannot write");
    assert_refused(run_segmarch("render", "absent.seg", "-o", "."), ".: cannot write");
    assert_refused(run_segmarch("render", "absent.seg", "-o", "a.jpg"), "the shaded pass writes .png");
    assert_refused(run_segmarch("render", "absent.seg", "-o", "ball.seg"), "the shaded pass writes .png");
    assert_refused(run_segmarch("render", "absent.seg", "-o", "a.png", "--pass", "depth"), "depth pass writes .pfm");
    assert_refused(run_segmarch("render", "absent.seg", "-o", "-"), "not standard output");
}

static void an_empty_scene_is_an_empty_picture(void **state)
{
    scratch_write("empty.seg", "segmarch 1\n");
    assert_status(run_segmarch("render", "empty.seg", "-o", "empty.pfm", "--size", "1x1"), 0);
    assert_near(depth_at("empty.pfm", 0, 0), 0, 0);
    assert_status(run_segmarch("render", "empty.seg", "-o", "empty.png", "--size", "1x1", "--turntable", "2"), 0);
    assert_refused(run_segmarch("bench", "empty.seg", "--drag"), "a node to move");
}

static double json_field(const char *json, const char *name)
{
    const char *key = scratch_printf("\"%s\": ", name);
    assert_contains(json, key);
    return strtod(strstr(json, key) + strlen(key), NULL);
}

static void bench_reports_its_timings(void **state)
{
    Outcome outcome = run_segmarch("bench", "rod.seg", "--size", "64x48", "--frames", "4", "--drag", "--json");
    assert_status(outcome, 0);
    const char *json = outcome.out;
    assert_contains(json, "{\"renderer\": \"gpu\", \"pass\": \"depth\", \"gl_renderer\": \"");
    assert_contains(json, "\"width\": 64, \"height\": 48, \"segments\": 1, \"frames\": 4, \"drag\": true");
    assert_true(0 < json_field(json, "min_ms") && json_field(json, "min_ms") <= json_field(json, "median_ms"));
    assert_true(json_field(json, "median_ms") <= json_field(json, "max_ms"));
    assert_true(json_field(json, "load_ms") > 0 && json_field(json, "first_frame_ms") > 0);
    assert_true(json_field(json, "peak_memory_bytes") > 1e6);
    for (int i = 0; i < 2; i++) {
        const char *path = i ? "software" : "hardware";
        outcome = run_segmarch("bench", "rod.seg", "--size=8x8", "--frames=1", "--json", "--tuned-for", path);
        assert_contains(outcome.out, scratch_printf("\"tuned_for\": \"%s\"", path));
    }

    outcome =
        run_segmarch_with(without_gl, "bench", "ball.seg", "--size=8x8", "--renderer=cpu", "--pass=shaded", "--drag");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "10 of the shaded pass at 8x8, dragging a node");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_renderer_writes_depth_and_a_picture),
        cmocka_unit_test(the_camera_flag_replaces_the_files),
        cmocka_unit_test(the_background_is_the_colour_asked_for),
        cmocka_unit_test(the_plain_renderer_takes_four_samples_by_default),
        cmocka_unit_test(a_turntable_circles_the_target),
        cmocka_unit_test(a_turntable_with_no_camera_keeps_the_scene_in_view),
        cmocka_unit_test(only_the_default_renderer_falls_back),
        cmocka_unit_test_setup_teardown(without_egl_a_hidden_window_gives_the_context, driver_start_display,
                                        driver_stop_display),
        cmocka_unit_test(edited_shaders_see_the_scenes_coordinates_and_the_time),
        cmocka_unit_test(a_bad_output_is_refused_before_any_work),
        cmocka_unit_test(an_empty_scene_is_an_empty_picture),
        cmocka_unit_test(bench_reports_its_timings),
    };
    return cmocka_run_group_tests(tests, write_scenes, NULL);
}
