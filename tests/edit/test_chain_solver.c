#include "edit/pose/chain_solver.h"
#include "testing.h"

enum { MOST_BONES = 12 };
static const Vec3 facing = {0, 0, -1};

// Straight, flat or anyhow, by the seed. Returns its length.
static double make_chain(Chain *chain, Bone *bones, uint64_t seed)
{
    Random random = {seed};
    *chain = (Chain){.bones = bones, .count = 1 + random_below(&random, MOST_BONES)};
    Vec3 at = {0}, heading = vec3_normalize((Vec3){1, random_between(&random, -2, 2), 0});
    double length = 0;
    for (size_t i = chain->count; i-- > 0;) {
        Vec3 wobble = random_point(&random, seed % 4 == 0 ? 0 : 0.5);
        wobble.z *= seed % 4 > 1;
        heading = vec3_normalize(vec3_add(heading, wobble));
        double step = random_between(&random, 0.5, 1);
        bones[i] = (Bone){.start = at = vec3_step(at, heading, step)};
        length += step;
    }
    chain_prepare(chain, facing);
    return length;
}

static void assert_lengths_kept(const Chain *chain)
{
    for (size_t i = 0; i < chain->count; i++)
        assert_near(
            vec3_distance(chain->bones[i].position, i + 1 < chain->count ? chain->bones[i + 1].position : chain->base),
            vec3_length(chain->bones[i].offset), 1e-12);
}

static void a_target_is_reached_or_pointed_at(void **state)
{
    for (uint64_t seed = 1; seed <= 200; seed++) {
        Bone bones[MOST_BONES];
        Chain chain;
        Random random = {~seed};
        double length = make_chain(&chain, bones, seed);
        Vec3 way = vec3_normalize(random_point(&random, 1));
        chain_solve(&chain, vec3_scale(way, 3 * length));
        assert_lengths_kept(&chain);
        assert_near(vec3_distance(bones[0].position, vec3_scale(way, length)), 0, 1e-9);
        Vec3 target = vec3_scale(way, chain.count > 1 ? random_between(&random, 0.6, 1) * length : length);
        chain_solve(&chain, target);
        assert_lengths_kept(&chain);
        assert_near(vec3_distance(bones[0].position, target), 0, 1e-9);
        chain_solve(&chain, bones[0].start);
        for (size_t i = 0; i < chain.count; i++)
            assert_near(vec3_distance(bones[i].position, bones[i].start), 0, 1e-6);
    }
}

// Chains on a grid fold exactly on themselves, return to their base, and have bones of no length.
static void any_target_within_reach_is_met(void **state)
{
    for (uint64_t seed = 1; seed <= 1500; seed++) {
        Random random = {seed};
        Bone bones[MOST_BONES];
        Chain chain = {.bones = bones, .count = 1 + random_below(&random, seed % 2 ? 4 : MOST_BONES)};
        Vec3 at = {0};
        double length = 0, longest = 0;
        for (size_t i = chain.count; i-- > 0;) {
            Vec3 step = vec3_scale(random_point(&random, 3), seed % 5 == 4 ? exp(random_between(&random, -5, 0)) : 1);
            if (seed % 5 < 3)
                step = (Vec3){round(step.x), seed % 5 == 2 ? round(step.y / 3) : 0, 0};
            step = seed % 5 == 1 ? (Vec3){0, 0, step.x} : step;
            bones[i] = (Bone){.start = at = vec3_add(at, step)};
            length += vec3_length(step);
            longest = max_of(longest, vec3_length(step));
        }
        chain_prepare(&chain, facing);
        for (int i = 0; i <= 8; i++) {
            double distance = mix(max_of(0, 2 * longest - length), length, i * i / 64.0);
            Vec3 way = i % 3 ? vec3_normalize(random_point(&random, 1)) : (Vec3){-1, 0, 0};
            chain_solve(&chain, vec3_scale(way, distance));
            assert_lengths_kept(&chain);
            assert_near(vec3_distance(bones[0].position, vec3_scale(way, distance)), 0, 1e-9 * length);
        }
    }
}

// The target spirals out from close to the base to far out of reach, and so passes behind the base many times.
static void nothing_jumps_while_the_target_moves_smoothly(void **state)
{
    enum { STEPS = 1500 };
    for (uint64_t seed = 1; seed <= 24; seed++) {
        Bone bones[MOST_BONES];
        Vec3 before[MOST_BONES];
        Chain chain;
        double length = make_chain(&chain, bones, seed);
        for (int step = 0; step <= STEPS; step++) {
            double t = (double)step / STEPS, radius = mix(0.05, 1.4, t) * length;
            chain_solve(&chain, (Vec3){radius * cos(4 * PI * t), radius * sin(4 * PI * t), bones[0].start.z});
            for (size_t i = 0; i < chain.count; i++) {
                Vec3 carried = chain_carry(&chain, i, vec3_add(bones[i].start, (Vec3){0, 0.3, 0.3}));
                assert_near(step > 0 ? vec3_distance(carried, before[i]) : 0, 0, 0.06 * length);
                before[i] = carried;
            }
        }
    }
}

static void a_knee_keeps_bending_its_own_way(void **state)
{
    Bone bones[] = {{.start = {0, -2, 0}}, {.start = {0.2, -1, 0}}};
    Chain chain = {.bones = bones, .count = 2};
    chain_prepare(&chain, facing);
    for (int tenths = 30; tenths >= 1; tenths--) {
        chain_solve(&chain, (Vec3){0, -0.1 * tenths, 0});
        assert_true(bones[1].position.x > (tenths > 20 ? -1e-12 : 0.19) && bones[1].position.z == 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_target_is_reached_or_pointed_at),
        cmocka_unit_test(any_target_within_reach_is_met),
        cmocka_unit_test(nothing_jumps_while_the_target_moves_smoothly),
        cmocka_unit_test(a_knee_keeps_bending_its_own_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
