// Groups, cuts and planes, and sizes that floats cannot hold together, in every renderer and on both paths.
#include "renderer_checks.h"

#include "base/allocate.h"
#include "scene_text.h"
#include "scratch.h"

#include <string.h>

// Marches the field as the manual defines it, in steps too short to pass anything but a graze.
static double defined_depth(const Scene *scene, Ray ray, double size)
{
    double outside = 0, t = 0;
    for (double field; (field = defined_field(scene, ray_at(ray, t))) > 0;) {
        if (t > 8 * size)
            return 0;
        outside = t;
        t += max_of(0.4 * field, 5e-4 * size);
    }
    for (int i = 0; i < 8; i++)
        *(defined_field(scene, ray_at(ray, 0.5 * (outside + t))) > 0 ? &outside : &t) = 0.5 * (outside + t);
    return t;
}

static Scene *mixed_scene(uint64_t seed, uint32_t node_count)
{
    Random random = {seed};
    Scene *scene = random_grouped_scene(&random, node_count);
    scene->settings.z_up = seed % 2;
    transform_scene(scene, seed % 4 == 1 ? 1e-9 : 1, (Vec3){seed % 4 == 2 ? 3e7 : 0, 0, 0});
    return scene;
}

static void cpu_agrees_with_brute_force(void **state)
{
    Renderer *cpu = renderer_create(RENDERER_CPU, (RenderLimits){0}, NULL);
    int hit = 0, wrong = 0;
    for (uint64_t seed = 0; seed < 16; seed++) {
        Scene *scene = mixed_scene(seed, 12);
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        RenderSettings settings = look_at(scene, shape, 32, 32);
        Camera camera = camera_make(settings.viewpoint, 32, 32);
        DepthImage image = depth_of(cpu, shape, &settings);
        double size = vec3_largest(box_size(shape_bounds(shape)));
        for (int y = 0; y < 32; y++) {
            for (int x = 0; x < 32; x++) {
                double expected = defined_depth(scene, camera_ray(&camera, x + 0.5, y + 0.5), size);
                hit += expected > 0 || image.distances[32 * y + x] > 0;
                wrong += !(fabs(image.distances[32 * y + x] - expected) <= 1e-3 * size);
            }
        }
        free(image.distances);
        shape_destroy(shape);
        scene_destroy(scene);
    }
    assert_true(hit > 1000);
    assert_in_range(wrong, 0, hit / 200);
    renderer_destroy(cpu);
}

static void assert_mixed_scenes_agree(RendererKind kind, RenderLimits limits, uint64_t first, uint64_t end)
{
    Renderer *renderer = renderer_create(kind, limits, NULL);
    for (uint64_t seed = first; seed < end; seed++) {
        Scene *scene = mixed_scene(seed, kind == RENDERER_GPU && seed % 7 == 3 ? 400 : 25);
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        RenderSettings settings = look_at(scene, shape, 160, 120);
        settings.viewpoint.orthographic = seed % 5 == 4;
        assert_agrees(scratch_printf("seed %d, tuned for %d", (int)seed, limits.tuned_for), renderer, shape, &settings);
        shape_destroy(shape);
        scene_destroy(scene);
    }
    renderer_destroy(renderer);
}

static void gpu_draws_scenes_that_mix_every_feature(void **state)
{
    for (size_t path = 0; path < COUNT_OF(PATHS); path++)
        assert_mixed_scenes_agree(RENDERER_GPU, PATHS[path], 4 * path, 4 * path + 16);
}

static void plain_draws_them_too(void **state)
{
    assert_mixed_scenes_agree(RENDERER_PLAIN, (RenderLimits){0}, 0, 8);
}

// The depths agree to a thousandth of the distance to the target, and the pictures to 1.5 levels.
static void assert_close_up_agrees(const char *text)
{
    Scene *scene = scene_from_text("scene.seg", text);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    RenderSettings settings = look_at(scene, shape, 120, 90);
    Renderer *cpu = renderer_create(RENDERER_CPU, (RenderLimits){0}, NULL);
    for (int path = 0; path < PLAIN_PATHS; path++) {
        Renderer *gpu = renderer_create(RENDERER_GPU, PATHS[path], NULL);
        assert_within(text, gpu, shape, &settings,
                      1e-3 * vec3_distance(settings.viewpoint.eye, settings.viewpoint.target));
        Difference difference =
            difference_of(picture_of(gpu, shape, &settings, 12), picture_of(cpu, shape, &settings, 12));
        if (!(difference.mean < 1.5 && difference.far_share < 0.01))
            fail_msg("%s: a mean of %g levels, and %g are far apart", text, difference.mean, difference.far_share);
        renderer_destroy(gpu);
    }
    renderer_destroy(cpu);
    shape_destroy(shape);
    scene_destroy(scene);
}

static void segments_a_million_views_long_are_whole(void **state)
{
    for (int swapped = 0; swapped < 2; swapped++)
        assert_close_up_agrees(scratch_printf("segmarch 1\ncamera 700003 -4100001 25 700000 -4100000 20 40\n"
                                              "node 1 0 0 0 0.2\nnode 2 700000 -4100000 20 0.2\n"
                                              "node 3 700001 -4099998 20 0.1\nsegment 2 3\nsegment %s\n",
                                              swapped ? "2 1" : "1 2"));
    assert_close_up_agrees(
        "segmarch 2\nblend 0.3\ncamera 0.5 1 3 0 0 0 40\nnode 1 -2e6 1e6 -1 0.1\nnode 2 2e6 -1e6 1 0.2\n"
        "node 3 0 -1 0 0.1\nnode 4 0 1 0.2 0.1\nsegment 1 2\nsegment 3 4\n"
        "group drill op=cut\nnode 5 0.8 -0.3 -3e6 0.12\nnode 6 0.8 -0.3 3e6 0.12\nsegment 5 6\n");
}

static void a_figure_on_a_huge_sphere_has_no_false_shadow(void **state)
{
    for (int exponent = 2; exponent <= 6; exponent += 2)
        assert_close_up_agrees(
            scratch_printf("segmarch 1\nblend 0.1\ncamera 0 2.5 2 0 0.2 0 40\nnode 1 0 -3e%d 0 3e%d\n"
                           "node 2 0 0 0 0.1\nnode 3 0.2 0.8 0 0.07\nsegment 2 3\n",
                           exponent, exponent));
}

static void finishes_and_cut_colours_are_the_cpu_renderers(void **state)
{
    assert_close_up_agrees(
        "segmarch 2\nup z\ncamera 1 -5 2 0 0 0 35\nplane 0 0 -1 0.3\nnode 1 -1.5 0 0 0.45 color=c04030\n"
        "group a finish=matte color=3070d0 soft=0.3\nnode 2 -0.6 0 0 0.45\n"
        "group b finish=glossy color=202020\nnode 3 0.5 0 0 0.45\n"
        "group c finish=metal color=e0b050\nnode 4 1.5 0 0 0.45\n"
        "group bite op=cut soft=0.05\nnode 5 -1.5 -0.4 0.2 0.25\nnode 6 -0.6 -0.4 0.2 0.25 color=ffffff\n");
}

static void hairlines_stop_at_a_cut(void **state)
{
    Scene *scene =
        scene_from_text("scene.seg", "segmarch 2\nplane 1 0 0 1.5\nnode 1 -9 0 0 0\nnode 2 9 0 0 1e-9\nsegment 1 2\n"
                                     "group gap op=cut\nnode 3 0 0 0 0.5\n");
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    RenderSettings settings = {{.eye = {0, 0, 2}, .fov_degrees = 90}, 40, 40, .background = BACKGROUND_TRANSPARENT};
    for (int path = 0; path <= PLAIN_PATHS; path++) {
        Renderer *renderer = renderer_create(path < PLAIN_PATHS ? RENDERER_GPU : RENDERER_CPU, PATHS[path], NULL);
        Image image = picture_of(renderer, shape, &settings, 8);
        for (int x = 0; x < 40; x++) { // A unit is ten pixels.
            int cover = image.rgba[4 * (40 * 19 + x) + 3] + image.rgba[4 * (40 * 20 + x) + 3];
            if (x < 13 || (x > 26 && x < 33))
                assert_in_range(cover, 200, 400);
            if ((x > 15 && x < 24) || x > 35)
                assert_int_equal(cover, 0);
        }
        free(image.rgba);
        renderer_destroy(renderer);
    }
    shape_destroy(shape);
    scene_destroy(scene);
}

// Whichever allocation fails, the renderer says so or draws the right picture, and draws it right the next time.
static void running_out_of_memory_spoils_no_picture(void **state)
{
    for (int turn = 0; turn < 2 * PLAIN_PATHS; turn++) {
        Random random = {2};
        Scene *scene = turn < PLAIN_PATHS ? mixed_scene(0, 25) : random_scene(&random, 25, 0.1);
        Renderer *renderer = renderer_create(RENDERER_GPU, PATHS[turn % PLAIN_PATHS], NULL);
        for (long count = 0, left = -1; left < 0; count += 1 + count / 8) {
            Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
            RenderSettings settings = look_at(scene, shape, 96, 96);
            DepthImage image;
            Error error;
            allocate_fail_after(count);
            bool drawn = renderer_depth(renderer, shape, &settings, &image, &error);
            left = allocate_fail_after(-1);
            assert_true(drawn || (left < 0 && strcmp(error.text, "out of memory") == 0));
            free(image.distances);
            assert_agrees("after a failure", renderer, shape, &settings);
            shape_destroy(shape);
        }
        renderer_destroy(renderer);
        scene_destroy(scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cpu_agrees_with_brute_force),
        cmocka_unit_test(gpu_draws_scenes_that_mix_every_feature),
        cmocka_unit_test(plain_draws_them_too),
        cmocka_unit_test(segments_a_million_views_long_are_whole),
        cmocka_unit_test(a_figure_on_a_huge_sphere_has_no_false_shadow),
        cmocka_unit_test(finishes_and_cut_colours_are_the_cpu_renderers),
        cmocka_unit_test(hairlines_stop_at_a_cut),
        cmocka_unit_test(running_out_of_memory_spoils_no_picture),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
