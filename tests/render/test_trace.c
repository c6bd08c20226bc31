#include "testing.h"

#include "field/field.h"
#include "field/trace/trace.h"
#include "field/trace/trace_fillet.h"
#include "hard_cases.h"
#include "render/cpu/cpu_depth.h"

#include <stdlib.h>

static RayHit trace(const Shape *shape, Vec3 origin, Vec3 direction)
{
    return trace_ray(shape, (Ray){origin, vec3_normalize(direction)}, INFINITY, (Hairline){0});
}

// The field with no tree.
static double brute_field(const Shape *shape, Vec3 p)
{
    double hard = INFINITY, sum = 0, k = shape->swell;
    for (const Part *part = shape->parts; part < shape->parts + shape->part_slots; part++) {
        double distance = part->alive ? capsule_distance(p, &part->capsule) : INFINITY;
        hard = min_of(hard, distance);
        sum += distance < k ? blend_term(p, &part->capsule, part->shares, distance, k) : 0;
    }
    return blend_field(hard, sum, k);
}

// Checks that a hit is on the surface, and creeps along the ray to check that nothing comes before it.
static bool assert_first_root(const Shape *shape, Ray ray)
{
    RayHit hit = trace_ray(shape, ray, INFINITY, (Hairline){0});
    Box bounds = box_grow(shape_bounds(shape), shape->swell);
    double size = box_diagonal(bounds), tolerance = 1e-7 * size;
    if (hit.hit) {
        Vec3 p = ray_at(ray, hit.distance);
        double field = brute_field(shape, p);
        assert_near(hit.distance > 0 ? field : max_of(field, 0), 0, tolerance);
        for (uint32_t i = 0; hit.distance > 0 && i < shape->part_slots; i++)
            assert_true(!shape->parts[i].alive || capsule_distance(p, &shape->parts[i].capsule) >
                                                      capsule_distance(p, &shape->parts[hit.part].capsule) - tolerance);
    }
    double end = hit.hit ? hit.distance : vec3_distance(ray.origin, box_center(bounds)) + size;
    for (double t = 0; t < end;) {
        double field = brute_field(shape, ray_at(ray, t));
        if (!(field > -tolerance))
            fail_msg("the field is %g at %.9g, before %s at %.9g", field, t, hit.hit ? "the hit" : "a miss", end);
        t += max_of(max_of(field - shape->swell, 0.2 * min_of(field, shape->swell)), 2e-4 * size);
    }
    return hit.hit;
}

static Shape *shape_of(Scene *scene)
{
    Shape *shape = shape_create(scene, (ShapeOptions){.no_default_radius = true}, NULL);
    assert_non_null(shape);
    scene_destroy(scene);
    return shape;
}

static Shape *one_capsule(Capsule capsule, double blend)
{
    Scene *scene = scene_create();
    scene->settings.blend = blend;
    uint32_t first = add_node(scene, capsule.a, capsule.ra);
    add_segment(scene, first, add_node(scene, capsule.b, capsule.rb));
    return shape_of(scene);
}

static void capsule_is_hit_where_geometry_says(void **state)
{
    for (int blended = 0; blended < 2; blended++) {
        Shape *shape = one_capsule((Capsule){{-1, 0, 0}, {1, 0, 0}, 0.5, 0.5}, blended);
        assert_near(trace(shape, (Vec3){0.2, 0.3, 5}, (Vec3){0, 0, -1}).distance, 4.6, 1e-14);
        assert_near(trace(shape, (Vec3){1.3, 0, 5}, (Vec3){0, 0, -1}).distance, 4.6, 1e-14);
        assert_near(trace(shape, (Vec3){5, 0, 0}, (Vec3){-1, 0, 0}).distance, 3.5, 1e-14);
        assert_near(trace(shape, (Vec3){-5, 0.4, 0}, (Vec3){1, 0, 0}).distance, 3.7, 1e-14);
        assert_false(trace(shape, (Vec3){-5, 0.5001, 0}, (Vec3){1, 0, 0}).hit);
        assert_false(trace(shape, (Vec3){0, 0, 0.6}, (Vec3){0, 0, 1}).hit);
        RayHit inside = trace(shape, (Vec3){0, 0, 0.4}, (Vec3){0, 0, 1});
        assert_true(inside.hit && inside.distance == 0);
        Ray ray = {{0, 0, 5}, {0, 0, -1}};
        assert_false(trace_ray(shape, ray, 4.49, (Hairline){0}).hit);
        assert_true(trace_ray(shape, ray, 4.51, (Hairline){0}).hit);
        shape_destroy(shape);
    }
}

// The cone's half angle has a sine of 3/5 and its apex is at the origin.
static void taper_is_a_cone(void **state)
{
    Shape *shape = one_capsule((Capsule){{1, 0, 0}, {5, 0, 0}, 0.6, 3}, 0);
    assert_near(trace(shape, (Vec3){2, 0, 5}, (Vec3){0, 0, -1}).distance, 3.5, 1e-14);
    assert_near(trace(shape, (Vec3){-1, 1.5, 0}, (Vec3){1, 0, 0}).distance, 3, 1e-14);
    assert_near(trace(shape, (Vec3){-1, 0, 0}, (Vec3){1, 0, 0}).distance, 1.4, 1e-14);
    assert_near(trace(shape, (Vec3){9, 1.8, 0}, (Vec3){-1, 0, 0}).distance, 1.6, 1e-14);
    assert_near(trace(shape, (Vec3){-2, -4.5, 0}, (Vec3){4, 3, 0}).distance, 5, 1e-13); // parallel to the far side
    shape_destroy(shape);
}

static void long_thin_capsule_keeps_its_width(void **state)
{
    Shape *shape = one_capsule((Capsule){{-1e6, -1e6, 0}, {1e6, 1e6, 0}, 1e-4, 1e-4}, 0);
    assert_near(trace(shape, (Vec3){0, 0.6e-4 * sqrt(2), 1}, (Vec3){0, 0, -1}).distance, 1 - 0.8e-4, 1e-8);
    assert_false(trace(shape, (Vec3){0, 1.01e-4 * sqrt(2), 1}, (Vec3){0, 0, -1}).hit);
    shape_destroy(shape);
}

// n spheres in one place sum to n (1 - d / k)³. The larger counts are more than a search can list.
static void coincident_spheres_swell_as_the_formula_says(void **state)
{
    const int counts[] = {2, 27, FILLET_LISTED_PARTS, FILLET_LISTED_PARTS + 1, 1000};
    for (int i = 0; i < 5; i++) {
        Scene *scene = scene_create();
        scene->settings.blend = 0.5;
        for (int n = 0; n < counts[i]; n++)
            add_node(scene, (Vec3){0, 0, 0}, 1);
        Shape *shape = shape_of(scene);
        double radius = 1 + 0.5 * (1 - 1 / cbrt(counts[i]));
        assert_near(trace(shape, (Vec3){0, 0, 4}, (Vec3){0, 0, -1}).distance, 4 - radius, 1e-7);
        assert_true(trace(shape, (Vec3){radius - 1e-6, 0, 4}, (Vec3){0, 0, -1}).hit);
        assert_false(trace(shape, (Vec3){radius + 1e-6, 0, 4}, (Vec3){0, 0, -1}).hit);
        shape_destroy(shape);
    }
}

static void radius_zero_is_seen_only_as_a_hairline(void **state)
{
    for (int blended = 0; blended < 2; blended++) {
        Scene *scene = scene_create();
        scene->settings.blend = blended;
        for (uint32_t i = 0; i < 3; i++)
            add_node(scene, (Vec3){i - 1.0, 0, 0}, 0);
        add_segment(scene, 0, 1);
        add_segment(scene, 1, 2);
        Shape *shape = shape_of(scene);
        assert_false(trace(shape, (Vec3){0, 0, 5}, (Vec3){0, 0, -1}).hit);
        assert_false(trace(shape, (Vec3){0.3, 0, 5}, (Vec3){0, 0, -1}).hit);
        assert_false(trace(shape, (Vec3){5, 0, 0}, (Vec3){-1, 0, 0}).hit);
        Ray ray = {{0.5, 0.03, 5}, {0, 0, -1}};
        assert_near(trace_ray(shape, ray, INFINITY, (Hairline){0.05, 0}).distance, 4.96, 1e-12);
        assert_near(trace_ray(shape, ray, INFINITY, (Hairline){0, 0.01}).distance, 4.96, 1e-12);
        assert_false(trace_ray(shape, ray, INFINITY, (Hairline){0.004, 0.005}).hit);
        shape_destroy(shape);
    }
}

static void hairline_that_passes_the_eye_narrows_toward_it(void **state)
{
    Shape *shape = one_capsule((Capsule){{0.1, 0, 50}, {0.1, 0, -50}, 0, 0}, 0);
    RayHit hit = trace_ray(shape, (Ray){{0, 0, 0}, {0, 0, -1}}, INFINITY, (Hairline){0, 0.01});
    assert_near(hit.distance, 10, 1e-3);
    shape_destroy(shape);
}

static void empty_shape_is_missed(void **state)
{
    Shape *shape = shape_of(scene_create());
    assert_false(trace_ray(shape, (Ray){{0, 0, 1}, {0, 0, -1}}, INFINITY, (Hairline){1, 1}).hit);
    shape_destroy(shape);
}

// From outside, from inside, and grazing the surface as a shadow ray does.
static int assert_random_rays(const Shape *shape, Random *random, int count)
{
    int hits = 0;
    for (int i = 0; i < count; i++) {
        Vec3 origin = random_point(random, i % 2 ? 1 : 3);
        Vec3 aim = vec3_add(shape->parts[random_below(random, shape->part_slots)].capsule.a, random_point(random, 0.1));
        Ray ray = {origin, vec3_normalize(vec3_sub(aim, origin))};
        if (!assert_first_root(shape, ray))
            continue;
        hits++;
        Vec3 p = ray_at(ray, trace(shape, origin, ray.direction).distance - 1e-4);
        assert_first_root(shape, (Ray){p, vec3_normalize(random_point(random, 1))});
    }
    return hits;
}

static void rays_find_the_first_root_in_random_scenes(void **state)
{
    const double blends[] = {0, 1e-12, 0.02, 0.1, 0.3, 1.5};
    for (uint64_t seed = 0; seed < 18; seed++) {
        Random random = {seed};
        Scene *scene = random_scene(&random, 40, blends[seed % 6]);
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        for (uint32_t segment = 0; segment < 10; segment += 2)
            scene_set_segment_alive(scene, segment, false);
        assert_true(shape_update(shape, scene, NULL));
        assert_in_range(assert_random_rays(shape, &random, 200), 50, 200);
        shape_destroy(shape);
        scene_destroy(scene);
    }
}

static void rays_find_the_first_root_past_more_parts_than_are_listed(void **state)
{
    Scene *scene = scene_create();
    scene->settings.blend = 0.05;
    for (uint32_t i = 0; i < 4 * FILLET_LISTED_PARTS; i++) {
        add_node(scene, (Vec3){i / (2.0 * FILLET_LISTED_PARTS) - 1, 0, 0}, 0.01);
        if (i > 0)
            add_segment(scene, i - 1, i);
    }
    add_node(scene, (Vec3){0.9, 0.04, 0}, 0.01);
    Shape *shape = shape_of(scene);
    int hits = 0;
    for (int i = 0; i < 12; i++)
        hits += assert_first_root(shape, (Ray){{-2, 0.02, 0.0005 * i}, {1, 0, 0}});
    assert_in_range(hits, 1, 11);
    shape_destroy(shape);
}

// In a right-angled joint's plane, under a blend far wider than the joint, the surface is where x + y - |(x, y)| = r.
static void fillet_levels_off_under_a_huge_blend(void **state)
{
    Scene *scene = scene_create();
    scene->settings.blend = 1e5;
    uint32_t corner = add_node(scene, (Vec3){0, 0, 0}, 0.1);
    add_segment(scene, corner, add_node(scene, (Vec3){1, 0, 0}, 0.1));
    add_segment(scene, corner, add_node(scene, (Vec3){0, 1, 0}, 0.1));
    Shape *shape = shape_of(scene);
    double x = 0.1 / (2 - sqrt(2));
    assert_near(trace(shape, (Vec3){1, 1, 0}, (Vec3){-1, -1, 0}).distance, sqrt(2) * (1 - x), 2e-4);
    shape_destroy(shape);
}

// Returns how many pixels are hit. Odd sizes put a ray exactly along the line of sight.
static int assert_depth_pass_is_traced(const Shape *shape, Viewpoint viewpoint, int width, int height)
{
    Camera camera = camera_make(viewpoint, width, height);
    float *distances = calloc((size_t)width * height, sizeof *distances);
    cpu_depth_draw(shape, &camera, distances);
    int hits = 0;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            RayHit hit = trace_ray(shape, camera_ray(&camera, x + 0.5, y + 0.5), INFINITY, (Hairline){0});
            assert_near(distances[y * width + x], hit.distance, 1e-5 * hit.distance + 1e-29);
            assert_int_equal(distances[y * width + x] > 0, hit.hit); // also for a ray that starts inside
            hits += hit.hit;
        }
    }
    free(distances);
    return hits;
}

static void hard_cases_match_brute_force(void **state)
{
    for (size_t i = 0; i < 2 * HARD_CASE_COUNT; i++) {
        Scene *scene = hard_case_scene(&HARD_CASES[i / 2], i % 2);
        Viewpoint viewpoint = scene->viewpoint;
        Shape *shape = shape_of(scene);
        Camera camera = camera_make(viewpoint, 33, 25);
        assert_true(brute_field(shape, camera.eye) > 0);
        for (int y = 0; y < camera.height; y++)
            for (int x = 0; x < camera.width; x++)
                assert_first_root(shape, camera_ray(&camera, x + 0.5, y + 0.5));
        assert_in_range(assert_depth_pass_is_traced(shape, viewpoint, 101, 75), 400, 101 * 75 - 400);
        shape_destroy(shape);
    }
}

static void depth_pass_matches_single_rays_from_anywhere(void **state)
{
    for (uint64_t seed = 0; seed < 24; seed++) {
        Random random = {seed};
        Shape *shape = shape_of(random_scene(&random, seed < 20 ? 200 : 20000, seed % 3 ? 0 : 0.03));
        Viewpoint viewpoint = {random_point(&random, seed % 4 < 2 ? 1 : 3), random_point(&random, 0.3),
                               random_between(&random, 30, 120), .orthographic = seed % 2};
        assert_true(assert_depth_pass_is_traced(shape, viewpoint, 131, 70) > 0);
        shape_destroy(shape);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(capsule_is_hit_where_geometry_says),
        cmocka_unit_test(taper_is_a_cone),
        cmocka_unit_test(long_thin_capsule_keeps_its_width),
        cmocka_unit_test(coincident_spheres_swell_as_the_formula_says),
        cmocka_unit_test(radius_zero_is_seen_only_as_a_hairline),
        cmocka_unit_test(hairline_that_passes_the_eye_narrows_toward_it),
        cmocka_unit_test(empty_shape_is_missed),
        cmocka_unit_test(rays_find_the_first_root_in_random_scenes),
        cmocka_unit_test(rays_find_the_first_root_past_more_parts_than_are_listed),
        cmocka_unit_test(fillet_levels_off_under_a_huge_blend),
        cmocka_unit_test(hard_cases_match_brute_force),
        cmocka_unit_test(depth_pass_matches_single_rays_from_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
