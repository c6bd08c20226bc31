#include "testing.h"

#include "geom/capsule.h"

static void distance_is_to_the_side_or_the_nearer_end(void **state)
{
    Vec3 a = {0, 0, 0}, b = {2, 0, 0};
    assert_near(distanceToSegment((Vec3){1, 3, 4}, a, b), 5, 0);
    assert_near(distanceToSegment((Vec3){-3, 4, 0}, a, b), 5, 0);
    assert_near(distanceToSegment((Vec3){5, 0, -4}, a, b), 5, 0);
    assert_near(distanceToSegment((Vec3){0.5, 0, 0}, a, b), 0, 0);
}

static void zero_length_segment_is_a_sphere(void **state)
{
    Capsule capsule = {{1, 1, 1}, {1, 1, 1}, 2, 2};
    assert_near(distanceToSegment((Vec3){4, 5, 1}, capsule.a, capsule.b), 5, 0);
    assert_near(capsule_distance((Vec3){4, 5, 1}, &capsule), 3, 0);
    assert_near(capsule_sample(capsule.a, &capsule).distance, -2, 0);
}

static void swallowed_end_leaves_the_larger_sphere(void **state)
{
    Capsule first = {{0, 0, 0}, {0.1, 0, 0}, 5, 1}, last = {{0.1, 0, 0}, {0, 0, 0}, 1, 5};
    assert_near(capsule_distance((Vec3){8, 0, 0}, &first), 3, 1e-15);
    assert_near(capsule_distance((Vec3){0, -8, 0}, &last), 3, 1e-15);
}

static double swept_sphere_distance(Vec3 p, const Capsule *capsule, double h)
{
    return vec3_distance(p, vec3_mix(capsule->a, capsule->b, h)) - mix(capsule->ra, capsule->rb, h);
}

static void tapered_capsule_is_the_nearest_swept_sphere(void **state)
{
    Random random = {1};
    for (int i = 0; i < 5000; i++) {
        Capsule capsule = {random_point(&random, 1), random_point(&random, 1), random_between(&random, 0, 1.5),
                           random_between(&random, 0, 1.5)};
        Vec3 p = random_point(&random, 3);
        double low = 0, high = 1;
        for (int step = 0; step < 100; step++) { // The distance is convex in h.
            double left = mix(low, high, 1.0 / 3), right = mix(low, high, 2.0 / 3);
            if (swept_sphere_distance(p, &capsule, left) < swept_sphere_distance(p, &capsule, right))
                high = right;
            else
                low = left;
        }
        assert_near(capsule_distance(p, &capsule), swept_sphere_distance(p, &capsule, low), 1e-12);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distance_is_to_the_side_or_the_nearer_end),
        cmocka_unit_test(zero_length_segment_is_a_sphere),
        cmocka_unit_test(swallowed_end_leaves_the_larger_sphere),
        cmocka_unit_test(tapered_capsule_is_the_nearest_swept_sphere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
