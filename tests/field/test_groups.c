// Groups, cuts, planes and segments' own radii, against the field as the manual defines it.
#include "testing.h"

#include "field/field.h"
#include "field/local_field.h"
#include "field/shape/clipped_bounds.h"
#include "field/trace/trace.h"
#include "scene/color.h"

#include <stdlib.h>

static Vec3 near_a_node(const Scene *scene, Random *random, double distance)
{
    return vec3_add(scene->nodes[random_below(random, scene->node_slots)].data.position,
                    random_point(random, distance));
}

static void assert_field_is_defined(const Shape *shape, const Scene *scene, Random *random)
{
    for (int i = 0; i < 150; i++) {
        Vec3 p = near_a_node(scene, random, i % 4 ? 0.25 : 2);
        assert_near(field_at(shape, p), defined_field(scene, p), 1e-9);
    }
}

static void field_matches_its_definition_through_edits(void **state)
{
    for (uint64_t seed = 0; seed < 40; seed++) {
        Random random = {seed};
        Scene *scene = random_grouped_scene(&random, 40);
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        assert_field_is_defined(shape, scene, &random);

        scene_set_segment_style(scene, 3, (SegmentStyle){{0.2, 0.01}, 1, true});
        scene_move_node(scene, scene->node_slots - 1, random_point(&random, 0.5));
        scene->groups[1].soft = 0.05;
        scene->settings.planes[0] = (ScenePlane){{0, -3, 0}, 0.4};
        scene->settings.plane_count = scene->settings.plane_count ? scene->settings.plane_count : 1;
        assert_true(shape_update(shape, scene, NULL));
        assert_field_is_defined(shape, scene, &random);

        scene->groups[1].op = GROUP_ADD;
        scene->groups[1].hidden = false;
        scene->settings.group_order[0] = 1;
        scene->settings.group_order[1] = 0;
        assert_true(shape_update(shape, scene, NULL));
        assert_field_is_defined(shape, scene, &random);
        shape_destroy(shape);
        scene_destroy(scene);
    }
}

static void assert_local_field_holds(const Scene *scene, const LocalField *field, const Extent *extent, Random *random)
{
    for (int i = 0; i < 12; i++) {
        Vec3 offset =
            vec3_times(extent->half, i < 8 ? box_corner((Box){{-1, -1, -1}, {1, 1, 1}}, i) : random_point(random, 1));
        Vec3 p = vec3_add(extent->center, offset);
        double defined = defined_field(scene, p), flat = vec3_dot(field->bounds.gradient, offset);
        if (defined < -1e-9)
            assert_true(field->bounds.least < 0 && flat + field->bounds.low < 0 && local_field_at(field, p) < 0);
        if (defined > 1e-9)
            assert_true(field->bounds.most > 0 && flat + field->bounds.high > 0 && local_field_at(field, p) > 0);
    }
}

static void narrowing_keeps_the_surface_and_shortens_the_list(void **state)
{
    double kept = 0, crossed = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        Random random = {seed};
        Scene *scene = seed % 3 ? random_grouped_scene(&random, 30) : random_scene(&random, 30, 0.4);
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        LocalPart lists[2][40];
        uint32_t count = 0;
        for (uint32_t i = 0; i < shape->part_slots; i++)
            if (shape->parts[i].alive)
                lists[0][count++] = local_part_of(shape, i);
        LocalField field = local_field_of(shape, lists[0], count, seed % 4 > 0);
        Ray ray = {near_a_node(scene, &random, 0.01), vec3_normalize(random_point(&random, 1))};
        ray.origin = ray_at(ray, -3);
        Vec3 target = ray_at(ray, trace_ray(shape, ray, INFINITY, (Hairline){0}).distance);
        for (int level = 1; level < 9; level++) {
            double half = pow(2.5, 1 - level);
            Extent extent = {vec3_add(target, random_point(&random, 0.4 * half)), {half, half, half}, false};
            LocalField whole = field;
            assert_true(local_field_narrow(&whole, &extent, lists[level % 2], &field));
            assert_local_field_holds(scene, &field, &extent, &random);
        }
        crossed += local_field_may_cross(&field);
        kept += field.count;
        shape_destroy(shape);
        scene_destroy(scene);
    }
    assert_true(crossed > 250 && kept < 4 * crossed);
}

static void rays_stop_at_the_first_root(void **state)
{
    int hits = 0;
    for (uint64_t seed = 0; seed < 30; seed++) {
        Random random = {seed};
        Scene *scene = random_grouped_scene(&random, 20);
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        for (int i = 0; i < 25; i++) {
            Ray ray = {near_a_node(scene, &random, 0.1), vec3_normalize(random_point(&random, 1))};
            ray.origin = ray_at(ray, -2);
            RayHit hit = trace_ray(shape, ray, INFINITY, (Hairline){0});
            if (hit.hit && hit.distance > 0)
                assert_near(defined_field(scene, ray_at(ray, hit.distance)), 0, 1e-7);
            for (double t = 0; t < (hit.hit ? hit.distance : 4);) {
                double field = defined_field(scene, ray_at(ray, t));
                assert_true(field > -1e-7);
                t += max_of(0.3 * field, 1e-3);
            }
            assert_true(!hit.hit || !shape_group_of(shape, hit.part)->cut);
            hits += hit.hit;
        }
        shape_destroy(shape);
        scene_destroy(scene);
    }
    assert_true(hits > 300);
}

static uint32_t add_sphere(Scene *scene, SceneGroup group, Vec3 position, double radius)
{
    uint16_t slot = (uint16_t)scene_add_group(scene, group, NULL);
    return scene_add_node(scene, (NodeData){.position = position, .style.radius = radius, .style.group = slot}, NULL);
}

// The cut ends on a node of the solid, so half of that node's sphere is the surface of both.
static void a_cut_that_shares_a_node_leaves_no_film(void **state)
{
    Random random = {1};
    Scene *scene = scene_create();
    uint32_t joint = add_node(scene, (Vec3){0.3, 0.7, 0.1}, 0.2);
    add_segment(scene, add_node(scene, (Vec3){-0.7, 0.7, 0.1}, 0.2), joint);
    add_segment(scene, add_node(scene, (Vec3){0.3, -0.3, 0.1}, 0.2), joint);
    uint16_t cut = (uint16_t)scene_add_group(scene, (SceneGroup){.op = GROUP_CUT}, NULL);
    scene_set_segment_style(scene, 1, (SegmentStyle){.group = cut});
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    for (int i = 0; i < 500; i++) {
        Vec3 origin = vec3_add((Vec3){3, 3, 0}, random_point(&random, 1));
        Vec3 target = vec3_add(scene->nodes[joint].data.position, random_point(&random, 0.05));
        Ray ray = {origin, vec3_normalize(vec3_sub(target, origin))};
        assert_false(trace_ray(shape, ray, vec3_distance(origin, target), (Hairline){0}).hit);
    }
    shape_destroy(shape);
    scene_destroy(scene);
}

static void cut_faces_point_out_and_take_the_right_colour(void **state)
{
    Scene *scene = scene_create();
    add_sphere(scene, (SceneGroup){.color = 0x00ff00, .has_color = true, .finish = FINISH_METAL}, (Vec3){0, 0, 0}, 1);
    add_sphere(scene, (SceneGroup){.op = GROUP_CUT}, (Vec3){1, 0, 0}, 0.5);
    add_sphere(scene, (SceneGroup){.op = GROUP_CUT, .color = 0xff0000, .has_color = true}, (Vec3){-1, 0, 0}, 0.5);
    add_sphere(scene, (SceneGroup){.finish = FINISH_GLOSSY}, (Vec3){0.9, 0, 0}, 0.1);
    add_sphere(scene, (SceneGroup){.op = GROUP_CUT}, (Vec3){0, 50, 0}, 1);
    scene->settings.planes[scene->settings.plane_count++] = (ScenePlane){{0, -2, 0}, 0.75};
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);

    Surface plain = field_surface(shape, (Vec3){0.5, 0, 0}), red = field_surface(shape, (Vec3){-0.5, 0, 0});
    assert_true(plain.normal.x == 1 && color_from_linear(plain.color) == 0x00ff00 && plain.finish == FINISH_METAL);
    assert_true(red.normal.x == -1 && color_from_linear(red.color) == 0xff0000);
    assert_int_equal(field_surface(shape, (Vec3){1, 0, 0}).finish, FINISH_GLOSSY);
    assert_near(field_surface(shape, (Vec3){0, -0.75, 0}).normal.y, -1, 0);
    assert_near(shape_bounds(shape).low.y, -0.75, 1e-12);
    assert_near(shape_bounds(shape).high.y, 1, 0);
    shape_destroy(shape);
    scene_destroy(scene);
}

static void the_size_is_of_what_a_plane_leaves(void **state)
{
    for (uint64_t seed = 0; seed < 30; seed++) {
        Random random = {seed};
        Scene *scene = scene_create();
        for (int i = 0; i < 3; i++)
            add_segment(scene, add_node(scene, random_point(&random, 1), 0.5),
                        add_node(scene, random_point(&random, 0.3), random_between(&random, 0.3, 0.9)));
        ScenePlane plane = scene->settings.planes[scene->settings.plane_count++] =
            (ScenePlane){random_point(&random, 1), -0.1};
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        Box sampled = box_empty(), bounds = clipped_bounds(shape);
        for (int i = 0; i < 60000; i++) {
            const Capsule *capsule = &shape->parts[i % 3].capsule;
            double h = clamp(random_between(&random, -0.5, 1.5), 0, 1);
            Vec3 p = vec3_step(vec3_mix(capsule->a, capsule->b, h), vec3_normalize(random_point(&random, 1)),
                               mix(capsule->ra, capsule->rb, h));
            if (plane_distance(plane_normalized(plane), p) <= 0)
                sampled = box_union(sampled, box_of_sphere(p, 0));
        }
        assert_true(box_contains(box_grow(bounds, 1e-5), sampled) && box_contains(box_grow(sampled, 0.04), bounds));
        shape_destroy(shape);
        scene_destroy(scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(field_matches_its_definition_through_edits),
        cmocka_unit_test(narrowing_keeps_the_surface_and_shortens_the_list),
        cmocka_unit_test(rays_stop_at_the_first_root),
        cmocka_unit_test(a_cut_that_shares_a_node_leaves_no_film),
        cmocka_unit_test(the_size_is_of_what_a_plane_leaves),
        cmocka_unit_test(cut_faces_point_out_and_take_the_right_colour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
