// Volumes and areas against closed forms, at seeded sizes, places and directions.
#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "field/volume/solid_size.h"
#include "scene_text.h"
#include "scratch.h"
#include "testing.h"

static SolidSize size_of_scene(Scene *scene, SolidSize *groups)
{
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    SolidSize size;
    assert_true(solid_size_find(shape, (Progress){0}, &size, NULL));
    assert_true(!groups || solid_size_find_groups(shape, size, (Progress){0}, groups, NULL));
    assert_true(size.is_precise);
    shape_destroy(shape);
    scene_destroy(scene);
    return size;
}

// The text is a .seg file without its first line. It is measured at a random scale and place.
static SolidSize size_of(Random *random, const char *text)
{
    Scene *scene = scene_from_text("a.seg", scratch_printf("segmarch 3\n%s", text));
    double scale = pow(10, random_between(random, -4, 4));
    transform_scene(scene, scale, random_point(random, 1000 * scale));
    SolidSize size = size_of_scene(scene, NULL);
    return (SolidSize){size.volume / pow(scale, 3), size.area / pow(scale, 2), true};
}

#define assert_size(size, true_volume, true_area)                                                                      \
    do {                                                                                                               \
        SolidSize size_ = (size);                                                                                      \
        assert_near(size_.volume, true_volume, 0.01 * (true_volume));                                                  \
        assert_near(size_.area, true_area, 0.01 * (true_area));                                                        \
    } while (0)

static double ball_volume(double radius)
{
    return 4 * PI / 3 * radius * radius * radius;
}

static const char *words_of(Vec3 v, double factor)
{
    return scratch_printf("%.17g %.17g %.17g", factor * v.x, factor * v.y, factor * v.z);
}

static void a_tapered_capsule_is_two_caps_and_a_frustum(void **state)
{
    Random random = {1};
    for (int round = 0; round < 8; round++) {
        double length = pow(10, random_between(&random, 0, 4)), rb = random_between(&random, 0, 1) * (round > 0);
        double s = (1 - rb) / length, c = sqrt(1 - s * s), big = 1 + s, small = rb * (1 - s);
        double volume =
            PI / 3 *
            (big * big * (3 - big) + small * small * (3 * rb - small) + length * c * c * c * c * (1 + rb + rb * rb));
        Vec3 axis = vec3_normalize(random_point(&random, 1));
        assert_size(size_of(&random, scratch_printf("node 1 0 0 0 1\nnode 2 %s %.17g\nsegment 1 2\n",
                                                    words_of(axis, length), rb)),
                    volume, 2 * PI * (big + rb * small) + PI * (1 + rb) * length * c * c);
    }
}

// Hundreds of its segments hold each point inside, but only one each point of the surface.
static void a_finely_sampled_ring_is_a_torus_beside_a_ball(void **state)
{
    enum { SEGMENTS = 2000 };
    Scene *scene = scene_create();
    for (uint32_t i = 0; i < SEGMENTS; i++)
        add_node(scene, (Vec3){cos(2 * PI * i / SEGMENTS), sin(2 * PI * i / SEGMENTS), 0}, 0.1);
    for (uint32_t i = 0; i < SEGMENTS; i++)
        add_segment(scene, i, (i + 1) % SEGMENTS);
    add_node(scene, (Vec3){0, 0, 0}, 0.3);
    assert_size(size_of_scene(scene, NULL), 2 * PI * PI * 0.01 + ball_volume(0.3), 4 * PI * (PI * 0.1 + 0.09));
}

// A blend leaves a straight polyline as it is, so the same figures test the search through a blend.
static void a_pipe_keeps_its_wall_however_thin(void **state)
{
    Random random = {2};
    for (int round = 0; round < 4; round++) {
        double bore = 1 - pow(10, round - 4.0) * random_between(&random, 1, 3);
        Vec3 axis = vec3_normalize(random_point(&random, 1));
        const char *text = scratch_printf(
            "blend %g\nnode 1 %s 1\nnode 2 0 0 0 1\nnode 3 %s 1\nsegment 1 2\nsegment 2 3\ngroup bore op=cut\n"
            "node 4 %s %.17g\nnode 5 %s %.17g\nsegment 4 5\nplane %s 2\nplane %s 2\n",
            0.5 * (round == 2), words_of(axis, -3), words_of(axis, 3), words_of(axis, -4), bore, words_of(axis, 4),
            bore, words_of(axis, 1), words_of(axis, -1));
        double ring = PI * (1 - bore * bore);
        assert_size(size_of(&random, text), 4 * ring, 8 * PI * (1 + bore) + 2 * ring);
    }
}

static void planes_may_leave_a_thin_plate_or_a_speck(void **state)
{
    Random random = {3};
    for (int round = 0; round < 2; round++) {
        Vec3 x = round ? vec3_normalize(random_point(&random, 1)) : (Vec3){1, 0, 0};
        Vec3 y = vec3_normalize(vec3_cross(x, (Vec3){0, 0, 1})), z = vec3_cross(x, y);
        double half = random_between(&random, 0.01, 0.02);
        const char *plate = scratch_printf("node 1 0 0 0 1\nplane %s %.17g\nplane %s %.17g\n", words_of(x, 1), half,
                                           words_of(x, -1), half);
        assert_size(size_of(&random, plate), 2 * PI * half * (1 - half * half / 3),
                    2 * PI * (1 - half * half) + 4 * PI * half);
        const char *speck = scratch_printf("%splane %s 1e-4\nplane %s 1e-4\nplane %s 2e-3\nplane %s 2e-3\n", plate,
                                           words_of(y, 1), words_of(y, -1), words_of(z, 1), words_of(z, -1));
        assert_size(size_of(&random, speck), 16e-7 * half, 16e-7 + 4 * half * 42e-4);
    }
}

static void a_narrow_gap_has_two_faces_and_a_closed_one_has_none(void **state)
{
    Random random = {4};
    const char *joint = "node 1 0 0 0 2\ngroup gap op=cut\nnode 2 0 0 0 %s\ngroup ball\nnode 3 0 0 0 1\n";
    assert_size(size_of(&random, scratch_printf(joint, "1.0001")), ball_volume(2), 4 * PI * 6);
    assert_size(size_of(&random, scratch_printf(joint, "1")), ball_volume(2), 4 * PI * 4);
    assert_size(size_of(&random, "node 1 0 0 0 1\ngroup all op=cut\nnode 2 0 0 0 1\n"), 0, 0);
    assert_size(size_of(&random, ""), 0, 0);
}

static void a_cut_may_leave_only_a_lens(void **state)
{
    Random random = {5};
    // Between two spheres through one circle, on the same side of it.
    double circle = 0.2, tall = 1 - sqrt(1 - circle * circle), low = 2 - sqrt(4 - circle * circle);
    Vec3 axis = vec3_normalize(random_point(&random, 1));
    const char *text = scratch_printf("node 1 0 0 0 1\ngroup c op=cut\nnode 2 %s 2\n", words_of(axis, 1 + tall - low));
    assert_size(size_of(&random, text), PI / 3 * (tall * tall * (3 - tall) - low * low * (6 - low)),
                2 * PI * (tall + 2 * low));
}

// n equal spheres at one point have the sum n w(d), which is 1 at d = k (1 - 1 / cbrt(n)).
static void blends_and_soft_groups_swell_the_surface(void **state)
{
    Random random = {6};
    for (int round = 0; round < 3; round++) {
        double k = pow(10, round - 1) * random_between(&random, 1, 3), radius = 1 + k * (1 - 1 / cbrt(3));
        assert_size(
            size_of(&random, scratch_printf("blend %.17g\nnode 1 0 0 0 1\nnode 2 0 0 0 1\nnode 3 0 0 0 1\n", k)),
            ball_volume(radius), 4 * PI * radius * radius);
        radius = 1 + k / 4;
        assert_size(size_of(&random, scratch_printf("node 1 0 0 0 1\ngroup b soft=%.17g\nnode 2 0 0 0 1\n", k)),
                    ball_volume(radius), 4 * PI * radius * radius);
    }
}

// Each hair stands on the soma, and is made of many short segments. The hairs have most of the area.
static void a_big_soma_does_not_hide_thin_branches(void **state)
{
    enum { HAIRS = 12, STEPS = 500 };
    Scene *scene = scene_create();
    uint32_t soma = add_node(scene, (Vec3){0, 0, 0}, 10);
    double length = 5000, radius = 0.02;
    for (int hair = 0; hair < HAIRS; hair++) {
        double z = 1 - (2 * hair + 1.0) / HAIRS, out = sqrt(1 - z * z);
        Vec3 direction = {out * cos(2.4 * hair), out * sin(2.4 * hair), z};
        uint32_t last = soma;
        for (int step = 0; step <= STEPS; step++) {
            uint32_t node = add_node(scene, vec3_scale(direction, step ? 10 + length * step / STEPS : 5), radius);
            add_segment(scene, last, node);
            last = node;
        }
    }
    assert_size(size_of_scene(scene, NULL), ball_volume(10) + HAIRS * PI * radius * radius * length,
                400 * PI + HAIRS * 2 * PI * radius * length);
}

// Three crossing cylinders overlap by 8 sqrt(2) r³, and hide 24 sqrt(2) r² of their area (Steinmetz).
static void a_lattice_counts_each_joint_once(void **state)
{
    enum { SIDE = 8 };
    double r = 0.2;
    Scene *scene =
        scene_from_text("a.seg", scratch_printf("segmarch 2\nplane 1 0 0 %g\nplane 0 1 0 %g\nplane 0 0 1 %g\n"
                                                "plane -1 0 0 -0.5\nplane 0 -1 0 -0.5\nplane 0 0 -1 -0.5\n",
                                                SIDE - 1.5, SIDE - 1.5, SIDE - 1.5));
    for (uint32_t i = 0; i < SIDE * SIDE * SIDE; i++) {
        uint32_t at[] = {i % SIDE, i / SIDE % SIDE, i / (SIDE * SIDE)};
        add_node(scene, (Vec3){at[0], at[1], at[2]}, r);
        for (uint32_t axis = 0, stride = 1; axis < 3; axis++, stride *= SIDE)
            if (at[axis] > 0)
                add_segment(scene, i - stride, i);
    }
    double n = SIDE - 2;
    assert_size(size_of_scene(scene, NULL), n * n * n * (3 * PI * r * r - 8 * sqrt(2) * r * r * r),
                n * n * n * (6 * PI * r - 24 * sqrt(2) * r * r) + 6 * n * n * PI * r * r);
}

static void a_group_is_measured_by_itself_after_the_later_cuts(void **state)
{
    const char *text =
        "segmarch 2\ngroup a\nnode 1 0 0 0 3\ngroup hollow op=cut\nnode 2 0 0 0 2\ngroup b\nnode 3 0 0 0 2.5\n"
        "group off hidden=1\nnode 4 9 0 0 1\ngroup speck\nnode 5 20 0 0 0.001\n";
    SolidSize groups[5], again[5];
    assert_size(size_of_scene(scene_from_text("a.seg", text), groups), ball_volume(3), 4 * PI * 9);
    assert_size(groups[0], ball_volume(3) - ball_volume(2), 4 * PI * 13);
    assert_size(groups[1], 0, 0);
    assert_size(groups[2], ball_volume(2.5), 4 * PI * 6.25);
    assert_size(groups[3], 0, 0);
    assert_size(groups[4], ball_volume(0.001), 4e-6 * PI);
    parallel_set_thread_count(3);
    size_of_scene(scene_from_text("a.seg", text), again);
    parallel_set_thread_count(0);
    assert_true(again[0].volume == groups[0].volume && again[0].area == groups[0].area);
}

// Steiner's formulas, for the triangle grown by the radius.
static void a_face_is_a_prism_with_a_rounded_rim(void **state)
{
    Random random = {3};
    for (int round = 0; round < 6; round++) {
        Vec3 a = random_point(&random, 1), b = round == 5 ? vec3_scale(a, 2) : random_point(&random, 1);
        double r = pow(10, -0.7 * round), area = 0.5 * vec3_length(vec3_cross(a, b));
        double rim = vec3_length(a) + vec3_length(b) + vec3_distance(a, b);
        const char *text = scratch_printf("blend %g\nnode 1 0 0 0 %.17g\nnode 2 %s %.17g\nnode 3 %s %.17g\nface 1 2 3\n"
                                          "group spot op=paint\nnode 4 0 0 0 5\n",
                                          round == 1 ? r : 0, r, words_of(a, 1), r, words_of(b, 1), r);
        assert_size(size_of(&random, text), 2 * r * area + PI / 2 * r * r * rim + ball_volume(r),
                    2 * area + PI * r * rim + 4 * PI * r * r);
    }
}

static void a_drilled_plate_loses_its_hole(void **state)
{
    Random random = {4};
    double r = 0.05, hole = 0.3;
    const char *text =
        "node 1 0 0 0 0.05\nnode 2 3 0 0 0.05\nnode 3 3 2 0 0.05\nnode 4 0 2 0 0.05\nface 1 2 3\nface 1 3 4\n"
        "group drill op=cut\nnode 5 1.5 1 -1 0.3\nnode 6 1.5 1 1 0.3\nsegment 5 6\n";
    assert_size(size_of(&random, text), 2 * r * (6 - PI * hole * hole) + 5 * PI * r * r + ball_volume(r),
                2 * (6 - PI * hole * hole) + 4 * PI * hole * r + 10 * PI * r + 4 * PI * r * r);
}

// With no closed form, count the points of a grid at which the manual's formula is negative.
static void any_scene_has_the_volume_of_its_field(void **state)
{
    enum { POINTS = 100000 };
    Random random = {7};
    for (int round = 0; round < 3; round++) {
        Scene *scene = round < 2 ? random_grouped_scene(&random, 12) : random_faced_scene(&random, 8);
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        Box box = box_grow(shape_bounds(shape), shape->swell);
        Vec3 size = box_size(box);
        double inside = 0;
        for (int i = 0; i < POINTS; i++) {
            Vec3 share = {fmod(i * 0.8191725133961645, 1), fmod(i * 0.6710436067037893, 1), (i + 0.5) / POINTS};
            inside += defined_field(scene, vec3_add(box.low, vec3_times(size, share))) < 0;
        }
        shape_destroy(shape);
        double volume = size.x * size.y * size.z * inside / POINTS;
        assert_true(inside > 1000);
        assert_near(size_of_scene(scene, NULL).volume, volume, (0.01 + 1 / sqrt(inside)) * volume);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tapered_capsule_is_two_caps_and_a_frustum),
        cmocka_unit_test(a_finely_sampled_ring_is_a_torus_beside_a_ball),
        cmocka_unit_test(a_pipe_keeps_its_wall_however_thin),
        cmocka_unit_test(planes_may_leave_a_thin_plate_or_a_speck),
        cmocka_unit_test(a_narrow_gap_has_two_faces_and_a_closed_one_has_none),
        cmocka_unit_test(a_cut_may_leave_only_a_lens),
        cmocka_unit_test(blends_and_soft_groups_swell_the_surface),
        cmocka_unit_test(a_big_soma_does_not_hide_thin_branches),
        cmocka_unit_test(a_lattice_counts_each_joint_once),
        cmocka_unit_test(a_group_is_measured_by_itself_after_the_later_cuts),
        cmocka_unit_test(a_face_is_a_prism_with_a_rounded_rim),
        cmocka_unit_test(a_drilled_plate_loses_its_hole),
        cmocka_unit_test(any_scene_has_the_volume_of_its_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
