// The slab against its definition: the least over the triangle of the distance to a swept sphere.
#include "testing.h"

#include "geom/slab_ray.h"

// Well shaped, slivers down to a line, equal corners, and tapers too steep for flats.
static Slab random_slab(Random *random, Vec3 shift)
{
    Vec3 corners[3];
    double radii[3], thickest = random_below(random, 3) ? 0.2 : 1.5;
    for (int i = 0; i < 3; i++) {
        corners[i] = random_point(random, 1);
        radii[i] = random_between(random, 0.001, thickest);
    }
    uint32_t kind = random_below(random, 8);
    if (kind < 2) {
        Vec3 off_line = random_point(random, kind * pow(10, random_between(random, -14, -2)));
        corners[2] = vec3_add(vec3_mix(corners[0], corners[1], random_between(random, -1, 2)), off_line);
        radii[1] = radii[2] = radii[0];
    }
    for (uint32_t i = 1; kind == 2 && i <= 1 + random_below(random, 2); i++)
        corners[i] = corners[0];
    for (int i = 0; i < 3; i++)
        corners[i] = vec3_add(corners[i], shift);
    return slab_make(corners, radii);
}

// The triangle is a stack of capsules parallel to side 0, and the distance to them is convex.
static double distance_to_stack(const Slab *slab, Vec3 p)
{
    double from = 0, to = 1, values[2] = {0};
    for (int round = 0; round < 80; round++) {
        double at[2] = {mix(from, to, 1.0 / 3), mix(from, to, 2.0 / 3)};
        for (int i = 0; i < 2; i++)
            values[i] = capsule_distance(p, &(Capsule){vec3_mix(slab->corners[0], slab->corners[2], at[i]),
                                                       vec3_mix(slab->corners[1], slab->corners[2], at[i]),
                                                       mix(slab->radii[0], slab->radii[2], at[i]),
                                                       mix(slab->radii[1], slab->radii[2], at[i])});
        *(values[0] < values[1] ? &to : &from) = at[values[0] < values[1]];
    }
    return values[0];
}

static void distance_is_to_the_nearest_swept_sphere(void **state)
{
    Random random = {1};
    int over_flats = 0;
    for (int round = 0; round < 6000; round++) {
        Vec3 shift = random_point(&random, round % 4 ? 0 : 1e6);
        Slab slab = random_slab(&random, shift);
        Vec3 p = vec3_add(vec3_mix(slab.corners[0], vec3_mix(slab.corners[1], slab.corners[2], 0.5), 0.6),
                          random_point(&random, round % 3 ? 0.3 : 3));
        SlabSample sample = slab_sample(p, &slab);
        assert_near(slab_distance(p, &slab), distance_to_stack(&slab, p), 1e-8);
        assert_near(sample.distance, slab_distance(p, &slab), 1e-12);

        Vec3 center = vec3_step(p, sample.normal, -sample.distance - sample.radius), weighted = {0, 0, 0};
        for (int i = 0; i < 3; i++)
            weighted = vec3_step(weighted, vec3_sub(slab.corners[i], center), sample.weights[i]);
        assert_near(vec3_length(weighted), 0, 1e-6);
        Capsule around = slab_bounding_capsule(&slab);
        assert_true(capsule_distance(p, &around) <= sample.distance + 1e-8);
        over_flats += sample.side < 0;
    }
    assert_true(over_flats > 1000);
}

static void rays_enter_and_leave_at_the_roots(void **state)
{
    Random random = {2};
    int hits = 0;
    for (int round = 0; round < 4000; round++) {
        Slab slab = random_slab(&random, random_point(&random, round % 4 ? 0 : 1e6));
        Ray ray = {vec3_add(slab.corners[0], random_point(&random, 0.7)), vec3_normalize(random_point(&random, 1))};
        if (round % 5 == 0 && slab.cosine > 0) // In the triangle's plane.
            ray = (Ray){slab.corners[1], vec3_normalize(vec3_cross(ray.direction, slab.normal))};
        double margin = random_below(&random, 2) * 0.1, from = -8, to = 8;
        for (int i = 0; i < 70; i++) {
            double early = mix(from, to, 1.0 / 3), late = mix(from, to, 2.0 / 3);
            if (slab_distance(ray_at(ray, early), &slab) < slab_distance(ray_at(ray, late), &slab))
                to = late;
            else
                from = early;
        }
        double least = slab_distance(ray_at(ray, from), &slab), entry = slab_entry(&slab, ray, margin);
        assert_near(slab_clearance(&slab, ray), max_of(least, 0), 1e-6);
        assert_true((entry < INFINITY) == (least < margin));
        if (entry == INFINITY)
            continue;
        double exit = slab_exit(&slab, ray, margin);
        assert_true(entry < from && from < exit);
        assert_near(slab_distance(ray_at(ray, entry), &slab), margin, 1e-8);
        assert_near(slab_distance(ray_at(ray, exit), &slab), margin, 1e-8);
        hits++;
    }
    assert_true(hits > 1500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distance_is_to_the_nearest_swept_sphere),
        cmocka_unit_test(rays_enter_and_leave_at_the_roots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
