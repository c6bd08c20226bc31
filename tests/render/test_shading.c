#include "renderer_checks.h"

#include "base/allocate.h"
#include "io/scene_file.h"
#include "scene_text.h"
#include "scratch.h"

#include <string.h>

static RenderLimits path; // main runs every test on both

static Shape *example(const char *file, RenderSettings *settings, int width, int height)
{
    Scene *scene = scene_load(file, (Warnings){0}, NULL).scene;
    assert_non_null(scene);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    *settings = look_at(scene, shape, width, height);
    scene_destroy(scene);
    return shape;
}

// The tolerance: 1.5 levels of 255 on average, with at most 1% of the values more than 24 levels apart.
static void cpu_and_gpu_give_the_same_picture(void **state)
{
    static const char *const paths[] = {SOURCE_FOLDER "/tests/render/samples/dragon.seg",
                                        SOURCE_FOLDER "/assets/truss.seg"};
    Renderer *gpu = renderer_create(RENDERER_GPU, path, NULL);
    Renderer *cpu = renderer_create(RENDERER_CPU, path, NULL);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        RenderSettings settings;
        Shape *shape = example(paths[i], &settings, 200, 112);
        Difference difference =
            difference_of(picture_of(gpu, shape, &settings, 0), picture_of(cpu, shape, &settings, 0));
        if (!(difference.mean < 1.5 && difference.far_share < 0.01))
            fail_msg("%s: a mean of %g levels, and %g are far apart", paths[i], difference.mean, difference.far_share);
        shape_destroy(shape);
    }
    renderer_destroy(gpu);
    renderer_destroy(cpu);
}

static void tiles_leave_no_seams(void **state)
{
    RenderSettings settings;
    Shape *shape = example(SOURCE_FOLDER "/tests/render/samples/dragon.seg", &settings, 150, 110);
    Renderer *whole = renderer_create(RENDERER_GPU, path, NULL);
    Renderer *tiled = renderer_create(RENDERER_GPU, (RenderLimits){.tile_side = 64, .tuned_for = path.tuned_for}, NULL);
    Difference difference =
        difference_of(picture_of(whole, shape, &settings, 16), picture_of(tiled, shape, &settings, 16));
    assert_near(difference.mean, 0, 1); // The dither and the shadows' grain differ.
    assert_near(difference.far_share, 0, 0.002);
    renderer_destroy(whole);
    renderer_destroy(tiled);
    shape_destroy(shape);
}

static void backgrounds_are_exact(void **state)
{
    RenderSettings settings;
    Shape *shape = example(SOURCE_FOLDER "/tests/render/samples/dragon.seg", &settings, 64, 48);
    for (RendererKind kind = RENDERER_GPU; kind <= RENDERER_CPU; kind++) {
        Renderer *renderer = renderer_create(kind, path, NULL);
        settings.background = BACKGROUND_COLOR;
        settings.background_color = 0xfe8001;
        Image colored = picture_of(renderer, shape, &settings, 2);
        settings.background = BACKGROUND_TRANSPARENT;
        Image clear = picture_of(renderer, shape, &settings, 2);
        assert_memory_equal(colored.rgba, "\xfe\x80\x01\xff", 4);
        assert_int_equal(clear.rgba[3], 0);
        size_t middle = 4 * (size_t)(24 * 64 + 32);
        assert_int_equal(clear.rgba[middle + 3], 255);
        assert_memory_equal(clear.rgba + middle, colored.rgba + middle, 4);
        free(colored.rgba);
        free(clear.rgba);
        renderer_destroy(renderer);
    }
    shape_destroy(shape);
}

static const uint8_t *pixel_showing(Image image, const RenderSettings *settings, Vec3 p)
{
    Camera camera = camera_make(settings->viewpoint, image.width, image.height);
    Projected at = camera_project(&camera, p);
    return image.rgba + 4 * ((size_t)at.y_px * (size_t)image.width + (size_t)at.x_px);
}

// A ball of radius 1 rests on the ground. With the sun 45 degrees up, its shadow's middle is 1 away on the other side.
static void a_placed_sun_casts_its_shadow_on_any_background(void **state)
{
    Scene *scene = scene_create();
    add_node(scene, (Vec3){0, 1, 0}, 1);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    RenderSettings settings = {
        {.eye = {0, 8, 6}, .fov_degrees = 30}, 96, 64, BACKGROUND_TRANSPARENT, .ground_shadow = true};
    for (int turn = 0; turn < 4; turn++) {
        Renderer *renderer = renderer_create(turn < 2 ? RENDERER_GPU : RENDERER_CPU, path, NULL);
        double side = turn % 2 ? 1 : -1;
        settings.sun = (Sun){true, {side * PI / 2, PI / 4}};
        Image image = picture_of(renderer, shape, &settings, 24);
        const uint8_t *shaded = pixel_showing(image, &settings, (Vec3){-1.7 * side, 0, 0});
        const uint8_t *lit = pixel_showing(image, &settings, (Vec3){1.7 * side, 0, 0});
        assert_in_range(shaded[3], lit[3] + 25, 200);
        assert_in_range(shaded[0], 0, 1);
        assert_in_range(lit[3], 0, 25);
        assert_int_equal(image.rgba[3], 0);
        free(image.rgba);
        renderer_destroy(renderer);
    }
    shape_destroy(shape);
    scene_destroy(scene);
}

// A canopy 2 above the ground, with the sun 45 degrees up: each point's shadow is 2 further along x.
static void a_face_casts_a_shadow_but_its_hole_and_paint_do_not(void **state)
{
    RenderSettings settings = {{{1.5, 14, 0.1}, {1.5, 0, 0}, .fov_degrees = 25},
                               96,
                               72,
                               BACKGROUND_TRANSPARENT,
                               .ground_shadow = true,
                               .sun = {true, {-PI / 2, PI / 4}}};
    static const char *const start = "segmarch 3\nnode 1 -0.7 2 -2 0.01\nnode 2 -0.7 2 2 0.01\nnode 3 0.9 2 0 0.01\n"
                                     "node 4 -1 0.1 -2 0.1\nface 1 2 3\n";
    static const char *const ends[] = {"", "group drill op=cut\nnode 5 0 2 0 0.45\n", "blend 0.1\n",
                                       "group spot op=paint color=ff0000\nnode 5 0.7 2 1.5 0.5\n"};
    Renderer *renderers[] = {renderer_create(RENDERER_GPU, path, NULL), renderer_create(RENDERER_CPU, path, NULL)};
    for (size_t turn = 0; turn < 2 * COUNT_OF(ends); turn++) {
        Scene *scene = scene_from_text("canopy.seg", scratch_printf("%s%s", start, ends[turn / 2]));
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        Image image = picture_of(renderers[turn % 2], shape, &settings, 4);
        int middle = pixel_showing(image, &settings, (Vec3){2, 0, 0})[3];
        int side = pixel_showing(image, &settings, (Vec3){1.6, 0, 0.95})[3];
        int beyond = pixel_showing(image, &settings, (Vec3){2.7, 0, 1.5})[3];
        assert_true(side > beyond + 30);
        assert_int_equal(middle > beyond + 30, turn / 2 != 1);
        free(image.rgba);
        shape_destroy(shape);
        scene_destroy(scene);
    }
    renderer_destroy(renderers[0]);
    renderer_destroy(renderers[1]);
}

// The sun shines past a white ball onto a coloured one, whose colour then shows on the white one's dark side.
static void light_bounces_with_the_colour_of_what_it_met(void **state)
{
    RenderSettings settings = {{.eye = {0, 0, 7}, .fov_degrees = 20}, 96, 48, .sun = {true, {-1, 0.6}}};
    double gains[2];
    for (int i = 0; i < 2; i++) {
        Renderer *renderer = renderer_create(i ? RENDERER_CPU : RENDERER_GPU, path, NULL);
        int reds[2];
        for (int is_red = 0; is_red < 2; is_red++) {
            Scene *scene = scene_from_text(
                "balls.seg", is_red ? "segmarch 1\nnode 1 -1.05 0 0 1 color=ffffff\nnode 2 1.05 0 0 1 color=ff0000\n"
                                    : "segmarch 1\nnode 1 -1.05 0 0 1 color=ffffff\nnode 2 1.05 0 0 1 color=0000ff\n");
            Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
            Image image = picture_of(renderer, shape, &settings, 0);
            reds[is_red] = pixel_showing(image, &settings, (Vec3){-1.05 + 0.87, 0, 0.5})[0];
            free(image.rgba);
            shape_destroy(shape);
            scene_destroy(scene);
        }
        gains[i] = reds[1] - reds[0];
        renderer_destroy(renderer);
    }
    assert_true(gains[1] > 10);
    assert_near(gains[0], gains[1], 0.5 * gains[1]);
}

// Few samples come from below, so each counts for much. Those that meet a white floor in the sun must leave no specks.
static void the_bounce_leaves_no_specks(void **state)
{
    Scene *scene = scene_from_text(
        "ball.seg", "segmarch 3\ngroup all color=ffffff finish=matte\nnode 1 0 0 0 1\n"
                    "node 2 -1 -1.5 2 0.02\nnode 3 2.5 -1.5 2 0.02\nnode 4 1 -1.5 -1 0.02\nface 2 3 4\n");
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    RenderSettings settings = {{{0, -0.5, 7}, {0, -0.5, 0}, .fov_degrees = 14}, 96, 72, .sun = {true, {-2.2, 1}}};
    Renderer *renderer = renderer_create(RENDERER_GPU, path, NULL);
    Image image = picture_of(renderer, shape, &settings, 0);
    const uint8_t *middle = pixel_showing(image, &settings, (Vec3){0.2, -0.5, 0.84});
    int worst = 0;
    for (ptrdiff_t y = -10, row = 4 * (ptrdiff_t)image.width; y <= 10; y++) {
        for (const uint8_t *at = middle + y * row - 60; at <= middle + y * row + 60; at += 4)
            worst = (int)max_of(worst, at[0] - (at[-4] + at[4] + at[-row] + at[row]) / 4.0);
    }
    assert_in_range(worst, 0, 14);
    free(image.rgba);
    renderer_destroy(renderer);
    shape_destroy(shape);
    scene_destroy(scene);
}

static void thin_lines_show_as_hairlines_but_not_in_depth(void **state)
{
    Scene *scene = scene_create();
    uint32_t middle = add_node(scene, (Vec3){0, 0.1, -1}, 0);
    add_segment(scene, middle, add_node(scene, (Vec3){-9, 0.013, 0}, 0));
    add_segment(scene, middle, add_node(scene, (Vec3){9, 0.21, 0}, 1e-7));
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    RenderSettings settings = {{.eye = {0, 0, 3}, .fov_degrees = 40}, 80, 60, .background = BACKGROUND_TRANSPARENT};
    for (RendererKind kind = RENDERER_GPU; kind <= RENDERER_CPU; kind += RENDERER_CPU) {
        Renderer *renderer = renderer_create(kind, path, NULL);
        Image image = picture_of(renderer, shape, &settings, 8);
        DepthImage depth = depth_of(renderer, shape, &settings);
        for (int x = 0; x < 80; x++) {
            int cover = 0;
            for (int y = 0; y < 60; y++) {
                cover += image.rgba[4 * (80 * y + x) + 3];
                assert_near(depth.distances[80 * y + x], 0, 0);
            }
            assert_in_range(cover, 200, 400);
        }
        free(image.rgba);
        free(depth.distances);
        renderer_destroy(renderer);
    }
    shape_destroy(shape);
    scene_destroy(scene);
}

static int count_pixels(Image image, bool (*matches)(const uint8_t *rgba))
{
    int count = 0;
    for (size_t i = 0; i < (size_t)image.width * (size_t)image.height; i++)
        count += matches(image.rgba + 4 * i);
    free(image.rgba);
    return count;
}

static bool is_cyan(const uint8_t *rgba)
{
    return memcmp(rgba, "\x00\xff\xff", 3) == 0;
}

static bool is_reddish(const uint8_t *rgba)
{
    return rgba[0] > 90 && rgba[0] > rgba[1] + 20;
}

static bool is_blue(const uint8_t *rgba)
{
    return rgba[2] > 150 && rgba[2] > rgba[0] + 60 && rgba[2] > rgba[1] + 30;
}

static void teaching_views_show_steps_and_the_inside(void **state)
{
    RenderSettings settings;
    Shape *shape = example(SOURCE_FOLDER "/tests/render/samples/dragon.seg", &settings, 160, 120);
    Renderer *renderer = renderer_create(RENDERER_GPU, path, NULL);
    assert_int_equal(count_pixels(picture_of(renderer, shape, &settings, 1), is_blue), 0);
    settings.slice = (Slice){.shown = true, .axis = 2};
    assert_in_range(count_pixels(picture_of(renderer, shape, &settings, 1), is_blue), 200, 4000);
    settings.heat_map = true;
    assert_in_range(count_pixels(picture_of(renderer, shape, &settings, 1), is_reddish), 1000, 8000);
    assert_in_range(count_pixels(picture_of(renderer, shape, &settings, 1), is_cyan), 0, 5);
    renderer_destroy(renderer);
    shape_destroy(shape);
}

// The plane z = 0 passes through a face's middle, far from its sides, and through a ball of paint.
static void the_slice_is_inside_a_face_and_not_inside_paint(void **state)
{
    Scene *scene = scene_from_text("scene.seg", "segmarch 3\nnode 1 -2 -1 0 0.1\nnode 2 1 -1 0 0.1\nnode 3 -1 2 0 0.1\n"
                                                "face 1 2 3\ngroup spot op=paint\nnode 4 0.8 1 0 0.4\n");
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    RenderSettings settings = {{.eye = {0, 0, 7}, .fov_degrees = 40}, 96, 72, .slice = {.shown = true, .axis = 2}};
    Renderer *renderer = renderer_create(RENDERER_GPU, path, NULL);
    Image image = picture_of(renderer, shape, &settings, 1);
    const uint8_t *in_face = pixel_showing(image, &settings, (Vec3){-0.7, 0, 0});
    const uint8_t *in_paint = pixel_showing(image, &settings, (Vec3){0.8, 1, 0});
    assert_true(in_face[2] > in_face[0] + 30); // The inside is blue.
    assert_true(in_paint[2] < in_paint[0] + 10);
    free(image.rgba);
    renderer_destroy(renderer);
    shape_destroy(shape);
    scene_destroy(scene);
}

static void a_hidden_ground_leaves_the_backdrop_with_the_eye_on_a_grid_line(void **state)
{
    Scene *scene = scene_create();
    add_node(scene, (Vec3){0, 0, -5}, 0.5);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    RenderSettings settings = {{.target = {0, 0, -5}, .fov_degrees = 40}, 40, 30, .hide_ground = true};
    Renderer *gpu = renderer_create(RENDERER_GPU, path, NULL), *cpu = renderer_create(RENDERER_CPU, path, NULL);
    assert_near(difference_of(picture_of(gpu, shape, &settings, 4), picture_of(cpu, shape, &settings, 4)).mean, 0, 0.5);
    renderer_destroy(gpu);
    renderer_destroy(cpu);
    shape_destroy(shape);
    scene_destroy(scene);
}

static void empty_scene_shows_the_studio(void **state)
{
    Scene *scene = scene_create();
    scene->settings.blend = 0.1;
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    RenderSettings settings = look_at(scene, shape, 40, 30);
    Renderer *gpu = renderer_create(RENDERER_GPU, path, NULL);
    Renderer *cpu = renderer_create(RENDERER_CPU, path, NULL);
    assert_near(difference_of(picture_of(gpu, shape, &settings, 2), picture_of(cpu, shape, &settings, 2)).mean, 0, 0.5);
    renderer_destroy(gpu);
    renderer_destroy(cpu);
    shape_destroy(shape);
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cpu_and_gpu_give_the_same_picture),
        cmocka_unit_test(tiles_leave_no_seams),
        cmocka_unit_test(backgrounds_are_exact),
        cmocka_unit_test(a_placed_sun_casts_its_shadow_on_any_background),
        cmocka_unit_test(a_face_casts_a_shadow_but_its_hole_and_paint_do_not),
        cmocka_unit_test(light_bounces_with_the_colour_of_what_it_met),
        cmocka_unit_test(the_bounce_leaves_no_specks),
        cmocka_unit_test(thin_lines_show_as_hairlines_but_not_in_depth),
        cmocka_unit_test(teaching_views_show_steps_and_the_inside),
        cmocka_unit_test(the_slice_is_inside_a_face_and_not_inside_paint),
        cmocka_unit_test(a_hidden_ground_leaves_the_backdrop_with_the_eye_on_a_grid_line),
        cmocka_unit_test(empty_scene_shows_the_studio),
    };
    int failures = 0;
    for (int i = 0; i < PLAIN_PATHS; i++) {
        path = PATHS[i];
        failures += cmocka_run_group_tests(tests, open_context, close_context);
    }
    return failures;
}
