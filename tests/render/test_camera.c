#include "testing.h"

#include "render/camera.h"

static void camera_along_y_has_x_to_its_right(void **state)
{
    for (int side = -1; side <= 1; side += 2) {
        Camera camera = camera_make((Viewpoint){.eye = {0, 3.0 * side, 0}, .fov_degrees = 45}, 100, 100);
        assert_true(vec3_equal(camera.right, (Vec3){1, 0, 0}));
        assert_true(vec3_equal(camera.up, (Vec3){0, 0, -side}));
    }
}

static void orthographic_height_follows_distance_and_lens(void **state)
{
    Camera camera = camera_make((Viewpoint){.eye = {0, 0, 5}, .fov_degrees = 90, .orthographic = true}, 200, 100);
    Ray corner = camera_ray(&camera, 0, 0);
    assert_near(vec3_distance(corner.origin, (Vec3){-10, 5, 5}), 0, 1e-12);
    assert_true(vec3_equal(corner.direction, (Vec3){0, 0, -1}));
}

static void projection_undoes_rays(void **state)
{
    Random random = {1};
    for (int i = 0; i < 100; i++) {
        Camera camera = camera_make(
            (Viewpoint){random_point(&random, 5), random_point(&random, 1), 50, .orthographic = i % 2}, 300, 200);
        double x = random_between(&random, 0, 300), y = random_between(&random, 0, 200);
        Vec3 p = ray_at(camera_ray(&camera, x, y), 3);
        Projected projected = camera_project(&camera, p);
        assert_near(hypot(projected.x_px - x, projected.y_px - y), 0, 1e-9);
        assert_near(vec3_distance(camera_unproject(&camera, projected), p), 0, 1e-12);
    }
}

static void framed_scene_fills_the_picture_and_fits(void **state)
{
    for (uint64_t seed = 0; seed < 10; seed++) {
        Random random = {seed};
        Scene *scene = random_scene(&random, 50, 0);
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        int width = seed % 2 ? 400 : 100;
        Camera camera = camera_make(viewpoint_of_scene(scene, shape, width / 200.0), width, 200);
        double furthest = 0;
        for (uint32_t node = 0; node < scene->node_slots; node++) {
            Projected at = camera_project(&camera, scene->nodes[node].data.position);
            furthest = max_of(furthest, max_of(fabs(2 * at.x_px / width - 1), fabs(at.y_px / 100 - 1)));
        }
        assert_near(furthest, 0.8, 0.15);
        shape_destroy(shape);
        scene_destroy(scene);
    }
}

static void very_wide_blend_gets_only_the_room_that_it_fills(void **state)
{
    for (int joined = 0; joined < 2; joined++) {
        Scene *scene = scene_create();
        scene->settings.blend = 1000;
        add_node(scene, (Vec3){0, 0, 0}, 1);
        add_node(scene, (Vec3){3, 0, 0}, 1);
        if (joined)
            add_segment(scene, 0, 1);
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        Viewpoint view = viewpoint_of_scene(scene, shape, 1);
        double half_width = joined ? 2.5 : 1000 * (1 - cbrt(0.5));
        assert_near(vec3_distance(view.eye, view.target) * tan(view.fov_degrees * PI / 360) / half_width, 2, 1);
        shape_destroy(shape);
        scene_destroy(scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(camera_along_y_has_x_to_its_right),
        cmocka_unit_test(orthographic_height_follows_distance_and_lens),
        cmocka_unit_test(projection_undoes_rays),
        cmocka_unit_test(very_wide_blend_gets_only_the_room_that_it_fills),
        cmocka_unit_test(framed_scene_fills_the_picture_and_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
