#include "testing.h"

#include "base/allocate.h"
#include "geom/gap.h"
#include "geom/pair.h"

#include <gmp.h>
#include <stdio.h>
#include <string.h>

static const PairRules EXACT = {0}, USUAL = {.tolerance = 1e-9};

static Pair examine_points(const Vec3 points[4], PairRules rules)
{
    return pair_examine(&(Capsule){points[0], points[1], 0, 0}, &(Capsule){points[2], points[3], 0, 0}, rules);
}

static void assert_kind_in_every_order(const Vec3 points[4], PairRules rules, ContactKind expected)
{
    Pair first = examine_points(points, rules);
    for (int order = 0; order < 8; order++) {
        int p = order & 4 ? 2 : 0, q = 2 - p, flip_p = order & 1, flip_q = order >> 1 & 1;
        Pair pair = examine_points(
            (Vec3[]){points[p + flip_p], points[p + !flip_p], points[q + flip_q], points[q + !flip_q]}, rules);
        if (pair.kind != expected) {
            for (int i = 0; i < 4; i++)
                print_error("%a %a %a\n", points[i].x, points[i].y, points[i].z);
            fail_msg("%s, not %s", contact_kind_name(pair.kind), contact_kind_name(expected));
        }
        if (expected <= CONTACT_CROSS)
            assert_true(vec3_equal(pair.points[0], first.points[0]) && vec3_equal(pair.points[1], first.points[1]));
    }
}

// The reference solves a + s u = c + t v in rational numbers, and shares no step with the code under test.
typedef struct {
    mpq_t uu, uv, vv, uw, vw, ww; // the dot products of u = b - a, v = d - c and w = c - a
    mpq_t s, t, x, y;
} Rationals;

// mini-gmp has no mpq_inits or mpq_clears.
#define FOR_EACH(function, ...) for_each(function, (mpq_ptr[]){__VA_ARGS__, NULL})

static void for_each(void (*function)(mpq_ptr), const mpq_ptr *numbers)
{
    while (*numbers)
        function(*numbers++);
}

static void set_dot(mpq_t dot, Vec3 a, Vec3 b, Vec3 c, Vec3 d)
{
    mpq_t x, y, z;
    FOR_EACH(mpq_init, x, y, z);
    for (int axis = 0; axis < 3; axis++) {
        mpq_set_d(x, vec3_component(b, axis));
        mpq_set_d(z, vec3_component(a, axis));
        mpq_sub(x, x, z);
        mpq_set_d(y, vec3_component(d, axis));
        mpq_set_d(z, vec3_component(c, axis));
        mpq_sub(y, y, z);
        mpq_mul(x, x, y);
        mpq_add(dot, dot, x);
    }
    FOR_EACH(mpq_clear, x, y, z);
}

// out = a b - c d
static void set_minor(mpq_t out, const mpq_t a, const mpq_t b, const mpq_t c, const mpq_t d)
{
    mpq_t product;
    mpq_init(product);
    mpq_mul(product, c, d);
    mpq_mul(out, a, b);
    mpq_sub(out, out, product);
    mpq_clear(product);
}

static bool is_fraction(const mpq_t value)
{
    return mpq_sgn(value) >= 0 && mpq_cmp_ui(value, 1, 1) <= 0;
}

static ContactKind solve_parallel(Rationals *r)
{
    set_minor(r->x, r->uu, r->ww, r->uw, r->uw);
    if (mpq_sgn(r->x) != 0)
        return CONTACT_NONE;
    mpq_set(r->s, r->uw); // c and d lie at s and t along a line on which a is 0 and b is uu.
    mpq_add(r->t, r->uw, r->uv);
    if (mpq_cmp(r->s, r->t) > 0)
        mpq_swap(r->s, r->t);
    if (mpq_sgn(r->s) < 0)
        mpq_set_ui(r->s, 0, 1);
    int order = mpq_cmp(r->s, mpq_cmp(r->t, r->uu) < 0 ? r->t : r->uu);
    return order < 0 ? CONTACT_OVERLAP : order == 0 ? CONTACT_CROSS : CONTACT_NONE;
}

static ContactKind solve(Rationals *r, double *s)
{
    set_minor(r->y, r->uu, r->vv, r->uv, r->uv);
    if (mpq_sgn(r->y) == 0)
        return solve_parallel(r);
    set_minor(r->s, r->uw, r->vv, r->vw, r->uv);
    set_minor(r->t, r->uw, r->uv, r->vw, r->uu);
    mpq_div(r->s, r->s, r->y);
    mpq_div(r->t, r->t, r->y);
    set_minor(r->x, r->s, r->uw, r->t, r->vw); // This is ww just when nothing is left between the lines.
    *s = is_fraction(r->s) ? mpq_get_d(r->s) : NAN;
    return mpq_equal(r->x, r->ww) && is_fraction(r->s) && is_fraction(r->t) ? CONTACT_CROSS : CONTACT_NONE;
}

// `s` is set only for lines that are not parallel.
static ContactKind rational_kind(Vec3 a, Vec3 b, Vec3 c, Vec3 d, double *s)
{
    if (vec3_equal(a, b))
        return !vec3_equal(c, d) ? rational_kind(c, d, a, b, s) : vec3_equal(a, c) ? CONTACT_CROSS : CONTACT_NONE;
    Rationals r;
    FOR_EACH(mpq_init, r.uu, r.uv, r.vv, r.uw, r.vw, r.ww, r.s, r.t, r.x, r.y);
    set_dot(r.uu, a, b, a, b);
    set_dot(r.uv, a, b, c, d);
    set_dot(r.vv, c, d, c, d);
    set_dot(r.uw, a, b, a, c);
    set_dot(r.vw, c, d, a, c);
    set_dot(r.ww, a, c, a, c);
    ContactKind kind = solve(&r, s);
    FOR_EACH(mpq_clear, r.uu, r.uv, r.vv, r.uw, r.vw, r.ww, r.s, r.t, r.x, r.y);
    return kind;
}

static ContactKind assert_agrees_with_rationals(const Vec3 points[4])
{
    double s = NAN;
    ContactKind kind = rational_kind(points[0], points[1], points[2], points[3], &s);
    assert_kind_in_every_order(points, EXACT, kind);
    if (kind == CONTACT_CROSS && !isnan(s)) {
        double size = 0;
        for (int i = 0; i < 4; i++)
            size = max_of(size, vec3_max_norm(points[i]));
        Vec3 miss = vec3_sub(examine_points(points, EXACT).points[0], vec3_mix(points[0], points[1], s));
        assert_near(vec3_max_norm(miss), 0, 1e-11 * size + 1e-322);
    }
    return kind;
}

static Vec3 grid_point(Random *random, uint32_t side, bool flat)
{
    double x = random_below(random, side), y = random_below(random, side);
    return (Vec3){x, y, flat ? 0 : random_below(random, side)};
}

static void small_grids_agree_with_rationals_at_any_scale(void **state)
{
    static const double scales[] = {1, 0x1p-1074, 0x1p-540, 0x1p-350, 0x1p47}, offsets[] = {0, 0, 0, 0, 0, 1e15 - 4};
    Random random = {1};
    int seen[CONTACT_NONE + 1] = {0};
    for (int trial = 0; trial < 36000; trial++) {
        Vec3 points[4];
        double offset = offsets[trial / 2 % 6], scale = scales[trial / 2 % 6 % 5];
        for (int i = 0; i < 4; i++)
            points[i] = vec3_step((Vec3){offset, -offset, 0}, grid_point(&random, trial % 2 ? 4 : 3, trial % 2), scale);
        ContactKind kind = assert_agrees_with_rationals(points);
        seen[kind]++;
        if (scale > 0x1p-1000) // On so coarse a grid a small tolerance changes nothing.
            assert_kind_in_every_order(points, (PairRules){.tolerance = 1e-9 * scale}, kind);
    }
    assert_true(seen[CONTACT_OVERLAP] > 300 && seen[CONTACT_CROSS] > 5000 && seen[CONTACT_NONE] > 5000);
}

static double nudged(Random *random, double value)
{
    uint32_t choice = random_below(random, 8);
    return choice < 2 ? nextafter(value, choice ? INFINITY : -INFINITY) : value;
}

static void nearly_degenerate_doubles_agree_with_rationals(void **state)
{
    static const double scales[] = {1, 1e15, 1e-160, 1e-108, 1e-310};
    Random random = {2};
    int seen[3][CONTACT_NONE + 1] = {0};
    for (int trial = 0; trial < 24000; trial++) {
        double scale = scales[random_below(&random, COUNT_OF(scales))];
        Vec3 points[4] = {random_point(&random, scale), random_point(&random, scale)};
        points[2] = vec3_mix(points[0], points[1], random_between(&random, -0.2, 1.2));
        uint32_t last = random_below(&random, 3); // along the line too, anywhere, or across the line
        points[3] = last == 0 ? vec3_mix(points[0], points[1], random_between(&random, -0.2, 1.2))
                              : random_point(&random, scale);
        if (last == 2)
            points[2] = vec3_mix(points[3], points[2], 2);
        for (int i = 0; i < 4; i++) { // flat, in a slanted plane, or in none
            points[i] = (Vec3){nudged(&random, points[i].x), nudged(&random, points[i].y), points[i].z};
            points[i].z = trial % 3 == 0 ? 0 : nudged(&random, trial % 3 == 1 ? points[i].x : points[i].z);
        }
        seen[trial % 3][assert_agrees_with_rationals(points)]++;
    }
    for (int layout = 0; layout < 2; layout++)
        assert_true(seen[layout][CONTACT_CROSS] > 500 && seen[layout][CONTACT_NONE] > 500);
}

static void published_hard_pairs_have_their_kinds(void **state)
{
    FILE *file = fopen(real_data_path("segment_pairs.tsv"), "r");
    assert_non_null(file);
    char line[1024];
    int rows = 0;
    assert_non_null(fgets(line, sizeof line, file));
    for (; fgets(line, sizeof line, file); rows++) {
        char *next = line;
        Vec3 points[4] = {0};
        for (int i = 0; i < 4; i++) {
            points[i].x = strtod(next, &next);
            points[i].y = strtod(next, &next);
        }
        ContactKind kind = CONTACT_OVERLAP;
        while (kind < CONTACT_NONE && strncmp(next + 1, contact_kind_name(kind), 4) != 0)
            kind++;
        assert_kind_in_every_order(points, EXACT, kind);
    }
    (void)fclose(file);
    assert_true(rows >= 18);
}

static void collinear_segments_overlap_touch_or_miss(void **state)
{
    for (int exact = 0; exact < 2; exact++) {
        PairRules rules = exact ? EXACT : USUAL;
        assert_kind_in_every_order((Vec3[]){{0, 0, 0}, {50, 50, 0}, {51, 51, 0}, {100, 100, 0}}, rules, CONTACT_NONE);
        Pair touch = examine_points((Vec3[]){{0, 0, 0}, {1, 0, 0}, {1, 0, 0}, {2, 0, 0}}, rules);
        assert_int_equal(touch.kind, CONTACT_CROSS);
        assert_true(touch.points[0].x == 1 && touch.to_ends[0][1] == 0 && touch.to_ends[1][0] == 0);
        Pair overlap = examine_points((Vec3[]){{0, 0, 0}, {2, 0, 0}, {1, 0, 0}, {3, 0, 0}}, rules);
        assert_int_equal(overlap.kind, CONTACT_OVERLAP);
        assert_true(overlap.points[0].x == 1 && overlap.points[1].x == 2);
    }
}

static void barely_tilted_overlap_is_an_overlap_within_the_tolerance(void **state)
{
    Vec3 points[4] = {{0, 0, 0}, {2, 0, 0}, {1, -1e-14, 0}, {3, 3e-14, 0}};
    assert_kind_in_every_order(points, USUAL, CONTACT_OVERLAP);
    assert_near(examine_points(points, USUAL).gap, 0, 1e-13);
    assert_kind_in_every_order(points, EXACT, CONTACT_CROSS);
    assert_near(examine_points(points, EXACT).points[0].x, 1.5, 1e-12);
}

static void tolerance_below_rounding_loses_no_crossing(void **state)
{
    Vec3 points[4] = {{-2, 0.1, 0}, {1, 0.3, 0}, {-1, -1, 0}, {2, 1.7, 0}};
    assert_kind_in_every_order(points, (PairRules){.tolerance = 1e-300}, CONTACT_CROSS);
}

static void kinds_follow_the_gap(void **state)
{
    Capsule p = {{0, 0, 0}, {2, 0, 0}, 0.25, 0.25}, q = {{1, 1, 0}, {1, 3, 0}, 0.25, 0.25};
    assert_int_equal(pair_examine(&p, &q, (PairRules){.clearance = 0.5}).kind, CONTACT_NONE);
    Pair near = pair_examine(&q, &p, (PairRules){.clearance = 0.6});
    assert_int_equal(near.kind, CONTACT_NEAR);
    assert_true(near.gap == 0.5 && vec3_equal(near.points[0], q.a) && vec3_equal(near.points[1], (Vec3){1, 0, 0}));
    assert_int_equal(pair_examine(&p, &q, (PairRules){.tolerance = 1}).kind, CONTACT_CROSS);
    q.ra = 0.75;
    assert_int_equal(pair_examine(&p, &q, USUAL).kind, CONTACT_NONE);
    q.ra = 0.76;
    assert_int_equal(pair_examine(&p, &q, USUAL).kind, CONTACT_COLLIDE);
}

static void ties_give_the_middle(void **state)
{
    Capsule p = {{0, 0, 0}, {4, 0, 0}, 0.6, 0.6}, q = {{7, 1, 0}, {2, 1, 0}, 0.6, 0.6};
    Pair level = pair_examine(&p, &q, USUAL);
    assert_near(level.points[0].x, 3, 1e-14);
    assert_near(level.points[1].x, 3, 1e-14);

    Capsule thinning = {{0, 0, 0}, {4, 0, 0}, 1, 0.5}, thickening = {{0, 1, 0}, {4, 1, 0}, 0.5, 1};
    Pair cones = pair_examine(&thinning, &thickening, USUAL);
    assert_near(cones.points[0].x + cones.points[1].x, 4, 1e-12);
    assert_near(cones.gap, sqrt(1 - 0.125 * 0.125) - 1.5, 1e-14);
}

static double gap_at(const Capsule *p, const Capsule *q, double s)
{
    return capsule_distance(vec3_mix(p->a, p->b, s), q) - mix(p->ra, p->rb, s);
}

static void tapered_gap_matches_a_numerical_search(void **state)
{
    Random random = {3};
    for (int trial = 0; trial < 20000; trial++) {
        Capsule pair[2];
        for (int i = 0; i < 2; i++) {
            pair[i].a = random_point(&random, 1);
            pair[i].b = vec3_add(pair[i].a, random_point(&random, random_below(&random, 8) ? 2 : 0.1));
            pair[i].ra = random_between(&random, 0, 0.7);
            pair[i].rb = random_below(&random, 4) ? random_between(&random, 0, 0.7) : pair[i].ra;
        }
        if (trial % 4 == 0) { // nearly parallel, and sometimes nearly touching
            pair[1].a = vec3_add(pair[0].a, random_point(&random, pow(10, -random_between(&random, 0, 12))));
            pair[1].b = vec3_add(vec3_add(pair[1].a, vec3_sub(pair[0].b, pair[0].a)),
                                 random_point(&random, pow(10, -random_between(&random, 0, 16))));
        }
        double low = 0, high = 1;
        for (int step = 0; step < 90; step++) {
            double left = mix(low, high, 1.0 / 3), right = mix(low, high, 2.0 / 3);
            bool falling = gap_at(&pair[0], &pair[1], left) > gap_at(&pair[0], &pair[1], right);
            *(falling ? &low : &high) = falling ? left : right;
        }
        Gap gap = gap_between(&pair[0], &pair[1], 0);
        assert_near(gap.gap, gap_at(&pair[0], &pair[1], low), 1e-13);
        assert_near(gap.gap, gap_at(&pair[0], &pair[1], gap.at[0]), 1e-13);
    }
}

static void capsules_that_just_touch_are_near_at_every_scale(void **state)
{
    Random random = {11};
    for (int i = 0; i < 1000; i++) {
        double scale = random_between(&random, 0.1, 1000);
        Capsule p = {{-scale, 0, 0}, {scale, 0, 0}, 0.1 * scale, 0.1 * scale};
        Capsule q = {{0, -scale, 0.3 * scale}, {0, scale, 0.3 * scale}, 0.2 * scale, 0.2 * scale};
        assert_int_equal(pair_examine(&p, &q, (PairRules){.tolerance = 1e-9 * scale, .clearance = 0.1 * scale}).kind,
                         CONTACT_NEAR);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_grids_agree_with_rationals_at_any_scale),
        cmocka_unit_test(nearly_degenerate_doubles_agree_with_rationals),
        cmocka_unit_test(published_hard_pairs_have_their_kinds),
        cmocka_unit_test(collinear_segments_overlap_touch_or_miss),
        cmocka_unit_test(barely_tilted_overlap_is_an_overlap_within_the_tolerance),
        cmocka_unit_test(tolerance_below_rounding_loses_no_crossing),
        cmocka_unit_test(kinds_follow_the_gap),
        cmocka_unit_test(ties_give_the_middle),
        cmocka_unit_test(tapered_gap_matches_a_numerical_search),
        cmocka_unit_test(capsules_that_just_touch_are_near_at_every_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
