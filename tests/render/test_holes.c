// No holes: walls however thin, eyes however near, and the same picture from inside a solid in every renderer.
#include "renderer_checks.h"

#include "base/allocate.h"
#include "carved_scenes.h"
#include "scratch.h"

typedef struct {
    Scene *scene;
    Shape *shape;
    RenderSettings settings;
} Shot;

static Shot shot_of(Scene *scene)
{
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    return (Shot){scene, shape, look_at(scene, shape, 128, 96)};
}

static void shot_release(Shot shot)
{
    shape_destroy(shot.shape);
    scene_destroy(shot.scene);
}

static double tolerance_of(const Shot *shot)
{
    return 2e-3 * vec3_distance(shot->settings.viewpoint.eye, shot->settings.viewpoint.target);
}

static void the_comparison_finds_one_wrong_pixel_but_not_on_an_outline(void **state)
{
    Shot shot = shot_of(scene_from_text("scene.seg", "camera 0 0 4 0 0 0 40\nnode 1 0 0 0 1\n"));
    Renderer *cpu = renderer_create(RENDERER_CPU, (RenderLimits){0}, NULL);
    DepthImage expected = depth_of(cpu, shot.shape, &shot.settings), actual = depth_of(cpu, shot.shape, &shot.settings);
    float *row = actual.distances + (size_t)48 * 128, *outline = row;
    while (*outline == 0)
        outline++;
    *outline = 0;
    assert_true(picture_depths_agree(picture_compare_depths(shot.shape, &shot.settings, &expected, &actual, 0.01)));
    row[3] = row[70] = 5;
    row[64] = 0;
    DepthDifference difference = picture_compare_depths(shot.shape, &shot.settings, &expected, &actual, 0.01);
    assert_int_equal(difference.different, 4);
    assert_int_equal(difference.empty, 1);
    assert_int_equal(difference.misplaced, 2);
    assert_false(picture_depths_agree(difference));
    free(expected.distances);
    free(actual.distances);
    renderer_destroy(cpu);
    shot_release(shot);
}

static void seeded_vessels_films_and_slabs_have_no_holes(void **state)
{
    Renderer *cpu = renderer_create(RENDERER_CPU, (RenderLimits){0}, NULL), *gpus[PLAIN_PATHS];
    for (int path = 0; path < PLAIN_PATHS; path++)
        gpus[path] = renderer_create(RENDERER_GPU, PATHS[path], NULL);
    // A sliver that a soft group fills in beside an earlier cut, and walls that a ray meets after many short steps.
    static const int hard_seeds[] = {1500, 1346, 4969, 4985, 5213, 5633, 5865};
    for (int turn = -(int)COUNT_OF(hard_seeds); turn < 128; turn++) {
        int seed = turn < 0 ? hard_seeds[-1 - turn] : turn;
        Shot shot = shot_of(carved_scene((uint64_t)seed));
        DepthImage expected = depth_of(cpu, shot.shape, &shot.settings);
        for (int path = 0; path < PLAIN_PATHS; path++) {
            DepthImage actual = depth_of(gpus[path], shot.shape, &shot.settings);
            DepthDifference found =
                picture_compare_depths(shot.shape, &shot.settings, &expected, &actual, tolerance_of(&shot));
            if (found.empty + found.misplaced > 0)
                fail_msg("seed %d, path %d: %d pixels are empty and %d misplaced, from %d,%d", seed, path, found.empty,
                         found.misplaced, found.first_x, found.first_y);
            free(actual.distances);
        }
        free(expected.distances);
        shot_release(shot);
    }
    for (int path = 0; path < PLAIN_PATHS; path++)
        renderer_destroy(gpus[path]);
    renderer_destroy(cpu);
}

// A block of 1.2 by 1.6 by up to 1 is cut from the sphere.
static void oblique_planes_bound_a_huge_sphere_tightly(void **state)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        SceneDraft draft = {.random = {seed}};
        DRAFT(&draft, "segmarch 2\n");
        draft_slab(&draft);
        Shot shot = shot_of(scene_from_text("scene.seg", draft.text));
        assert_true(box_diagonal(shape_bounds(shot.shape)) < sqrt(3 * 5));
        assert_true(box_diagonal(shape_bounds(shot.shape)) > 1.99);
        shot_release(shot);
    }
}

// From its centre, every ray meets a hollow ball's wall at the inner radius.
static void a_hollow_ball_is_closed_all_round(void **state)
{
    for (int path = 0; path < PLAIN_PATHS; path++) {
        Renderer *gpu = renderer_create(RENDERER_GPU, PATHS[path], NULL);
        for (int exponent = 1; exponent <= 5; exponent++) {
            double inner = 1 - pow(10, -exponent);
            Shot shot = shot_of(
                scene_from_text("scene.seg", scratch_printf("segmarch 2\ncamera 0 0 0 1 %d 2 100\nnode 1 0 0 0 1\n"
                                                            "group hollow op=cut soft=0\nnode 2 0 0 0 %.17g\n",
                                                            exponent, inner)));
            DepthImage image = depth_of(gpu, shot.shape, &shot.settings);
            for (int i = 0; i < image.width * image.height; i++)
                assert_near(image.distances[i], inner, 1e-3);
            free(image.distances);
            shot_release(shot);
        }
        renderer_destroy(gpu);
    }
}

static void a_cut_that_matches_the_solid_leaves_no_film(void **state)
{
    Shot shot = shot_of(scene_from_text("scene.seg", "segmarch 2\ncamera 1 1 4 0 0 0 40\nnode 1 -1 0 0 0.5\n"
                                                     "node 2 1 0.2 0 0.5\nsegment 1 2\ngroup gap op=cut soft=0\n"
                                                     "node 3 0 0.1 0 0.5\nnode 4 2 0.3 0 0.5\nsegment 3 4\n"));
    for (int path = 0; path < PLAIN_PATHS; path++) {
        Renderer *gpu = renderer_create(RENDERER_GPU, PATHS[path], NULL);
        DepthImage image = depth_of(gpu, shot.shape, &shot.settings);
        for (int y = 0; y < image.height; y++)
            for (int x = image.width / 2 + 4; x < image.width; x++)
                assert_near(image.distances[y * image.width + x], 0, 0);
        free(image.distances);
        renderer_destroy(gpu);
    }
    shot_release(shot);
}

// Moves the eye to a depth under the surface, or a height over it, along a ray that hits. False if none does.
static bool put_eye_at_surface(Shot *shot, double depth)
{
    Viewpoint *viewpoint = &shot->settings.viewpoint;
    Vec3 sight = vec3_sub(viewpoint->target, viewpoint->eye);
    Ray ray = {viewpoint->eye, vec3_normalize(sight)};
    RayHit hit = trace_ray(shot->shape, ray, INFINITY, (Hairline){0});
    viewpoint->eye = ray_at(ray, hit.distance + depth * vec3_length(sight));
    viewpoint->target = vec3_add(viewpoint->eye, sight);
    return hit.hit;
}

static void assert_eyes_at_the_surface_agree(RendererKind kind, RenderLimits limits, double depth)
{
    Renderer *renderer = renderer_create(kind, limits, NULL);
    int seen = 0;
    for (uint64_t seed = 0; seen < 10; seed++) {
        Random random = {seed};
        Shot shot =
            shot_of(seed % 3 ? random_grouped_scene(&random, 20) : random_scene(&random, 20, seed % 2 ? 0.1 : 0));
        shot.settings.viewpoint.orthographic = seed % 4 > 1;
        if (put_eye_at_surface(&shot, depth)) {
            assert_within(scratch_printf("seed %d, renderer %d, depth %g", (int)seed, kind, depth), renderer,
                          shot.shape, &shot.settings, tolerance_of(&shot));
            seen++;
        }
        shot_release(shot);
    }
    renderer_destroy(renderer);
}

static void a_surface_at_the_eye_is_drawn(void **state)
{
    for (int path = 0; path < PLAIN_PATHS; path++)
        assert_eyes_at_the_surface_agree(RENDERER_GPU, PATHS[path], -1e-5);
}

static void a_ray_that_starts_inside_hits_at_once(void **state)
{
    assert_eyes_at_the_surface_agree(RENDERER_PLAIN, (RenderLimits){0}, 0.01);
    for (int path = 0; path < PLAIN_PATHS; path++)
        assert_eyes_at_the_surface_agree(RENDERER_GPU, PATHS[path], 0.01);
}

static void the_inside_looks_the_same_in_every_renderer(void **state)
{
    Shot shot = shot_of(scene_from_text("scene.seg", "camera 0 0 0.5 0 0 -3 60\nnode 1 0 0 0 1 color=ff0000\n"
                                                     "node 2 0 0 -3 1\n"));
    Renderer *cpu = renderer_create(RENDERER_CPU, (RenderLimits){0}, NULL);
    for (RendererKind kind = RENDERER_GPU; kind <= RENDERER_PLAIN; kind++) {
        Renderer *renderer = renderer_create(kind, (RenderLimits){0}, NULL);
        Difference difference = difference_of(picture_of(renderer, shot.shape, &shot.settings, 2),
                                              picture_of(cpu, shot.shape, &shot.settings, 2));
        assert_near(difference.mean, 0, 0.5);
        renderer_destroy(renderer);
    }
    renderer_destroy(cpu);
    shot_release(shot);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_comparison_finds_one_wrong_pixel_but_not_on_an_outline),
        cmocka_unit_test(seeded_vessels_films_and_slabs_have_no_holes),
        cmocka_unit_test(oblique_planes_bound_a_huge_sphere_tightly),
        cmocka_unit_test(a_hollow_ball_is_closed_all_round),
        cmocka_unit_test(a_cut_that_matches_the_solid_leaves_no_film),
        cmocka_unit_test(a_surface_at_the_eye_is_drawn),
        cmocka_unit_test(a_ray_that_starts_inside_hits_at_once),
        cmocka_unit_test(the_inside_looks_the_same_in_every_renderer),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
