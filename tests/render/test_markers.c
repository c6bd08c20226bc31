#include "contact_checks.h"

#include "base/allocate.h"
#include "render/markers/marker_paint.h"

// 100 pixels to a unit at the origin, which is at (200, 150).
static Camera face_on(bool orthographic)
{
    return camera_make((Viewpoint){{0, 0, 1.5}, {0, 0, 0}, 90, .orthographic = orthographic}, 400, 300);
}

// Destroys the scene.
static Markers markers_of(Scene *scene, Camera camera, double clearance)
{
    ContactList contacts = find_contacts(scene, clearance);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    Markers markers = {0};
    assert_true(markers_build(&markers, &contacts, &(MarkerView){shape, camera, 1}));
    for (const MarkerPolygon *polygon = markers.polygons; polygon && polygon < markers.polygons + markers.count;
         polygon++) {
        for (int i = 0; i < polygon->corner_count; i++) { // convex and clockwise
            MarkerPoint a = polygon->corners[i], b = polygon->corners[(i + 1) % polygon->corner_count];
            MarkerPoint c = polygon->corners[(i + 2) % polygon->corner_count];
            assert_true((b.x_px - a.x_px) * (c.y_px - b.y_px) - (b.y_px - a.y_px) * (c.x_px - b.x_px) > 0);
            assert_near(a.x_px, 0.5 * camera.width, 0.5 * camera.width + 50);
            assert_near(a.y_px, 0.5 * camera.height, 0.5 * camera.height + 50);
        }
    }
    shape_destroy(shape);
    contact_list_release(&contacts);
    scene_destroy(scene);
    return markers;
}

// Paints on a transparent picture. Releases the markers.
static Image painted(Markers markers)
{
    Image image = {400, 300, allocate_zeroed((size_t)400 * 300, 4)};
    markers_paint(&markers, &image);
    markers_release(&markers);
    return image;
}

// 0xRRGGBBAA
static uint32_t pixel_at(const Image *image, size_t x, size_t y)
{
    const uint8_t *pixel = &image->rgba[4 * (y * image->width + x)];
    return (uint32_t)pixel[0] << 24 | pixel[1] << 16 | pixel[2] << 8 | pixel[3];
}

static uint32_t solid(ContactKind kind)
{
    return marker_color(kind) << 8 | 0xff;
}

static Scene *two_sticks(Vec3 a, Vec3 b, double radius)
{
    Scene *scene = scene_create();
    add_stick(scene, (Vec3){-1, 0, 0}, (Vec3){1, 0, 0}, radius);
    add_stick(scene, a, b, radius);
    return scene;
}

static void crossing_is_a_dot_with_a_dark_soft_outline(void **state)
{
    Image image = painted(markers_of(two_sticks((Vec3){0.5, -1, 0}, (Vec3){0.5, 1, 0}, 0.2), face_on(false), 0));
    assert_int_equal(pixel_at(&image, 250, 150), solid(CONTACT_CROSS));
    assert_true(pixel_at(&image, 256, 150) >> 24 < 0x40 && (pixel_at(&image, 256, 150) & 0xff) > 0xc0);
    assert_in_range(pixel_at(&image, 254, 155) & 0xff, 1, 254);
    assert_int_equal(pixel_at(&image, 258, 150), 0);
    free(image.rgba);
}

static void overlap_is_a_bar_along_the_stretch(void **state)
{
    Image image = painted(markers_of(two_sticks((Vec3){1.5, 0, 0}, (Vec3){0, 0, 0}, 0.1), face_on(true), 0));
    for (size_t x = 0; x < 400; x++)
        assert_int_equal(pixel_at(&image, x, 150) == solid(CONTACT_OVERLAP), x >= 200 && x < 300);
    free(image.rgba);
}

static void overlap_that_runs_behind_the_eye_is_clipped(void **state)
{
    Scene *scene = scene_create();
    for (int i = 0; i < 2; i++)
        add_stick(scene, (Vec3){0.5, 0, 0}, (Vec3){0.5, 0, 100 + i}, 0.001);
    Image image = painted(markers_of(scene, face_on(false), 0));
    for (size_t x = 0; x < 400; x++)
        assert_int_equal(pixel_at(&image, x, 150) == solid(CONTACT_OVERLAP), x >= 250);
    free(image.rgba);
}

static void kinds_differ_in_shape_and_colour(void **state)
{
    static const struct {
        ContactKind kind;
        double height;
        int corners;
    } cases[] = {{CONTACT_CROSS, 0, MARKER_MAX_CORNERS}, {CONTACT_COLLIDE, 0.1, 4}, {CONTACT_NEAR, 0.3, 3}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene *scene = two_sticks((Vec3){0, -1, cases[i].height}, (Vec3){0, 1, cases[i].height}, 0.1);
        Markers markers = markers_of(scene, face_on(true), 0.2);
        assert_int_equal(markers.count, 2);
        assert_int_equal(markers.polygons[1].corner_count, cases[i].corners);
        assert_int_equal(markers.polygons[1].color, marker_color(cases[i].kind));
        assert_true(markers.polygons[1].opacity == 1);
        markers_release(&markers);
    }
}

static void marker_is_faint_only_behind_something_else(void **state)
{
    for (int side = -1; side <= 1; side += 2) {
        Scene *scene = two_sticks((Vec3){0, -1, 0}, (Vec3){0, 1, 0}, 0.1);
        add_node(scene, (Vec3){0, 0, 0.8 * side}, 0.2);
        Markers markers = markers_of(scene, face_on(false), 0);
        assert_int_equal(markers.count, 2);
        assert_true(side < 0 ? markers.polygons[1].opacity == 1 : markers.polygons[1].opacity < 0.5);
        markers_release(&markers);
    }
}

static void contact_behind_the_eye_has_no_marker(void **state)
{
    Camera away = camera_make((Viewpoint){{0, 0, 1}, {0, 0, 2}, .fov_degrees = 90}, 400, 300);
    Markers markers = markers_of(two_sticks((Vec3){0, -1, 0}, (Vec3){0, 1, 0}, 0.1), away, 0);
    assert_int_equal(markers.count, 0);
    markers_release(&markers);
}

static void crowd_is_thinned_evenly(void **state)
{
    Scene *scene = scene_create();
    for (int i = 0; i < 300; i++) {
        double at = i / 100.0 - 1.5;
        add_stick(scene, (Vec3){at, -2, 0}, (Vec3){at, 2, 0}, 0);
        add_stick(scene, (Vec3){-2, at, 0}, (Vec3){2, at, 0}, 0);
    }
    Markers markers =
        markers_of(scene, camera_make((Viewpoint){{0, 0, 1.5}, {0, 0, 0}, 90, .orthographic = true}, 2000, 2000), 0);
    assert_in_range(markers.count, MARKER_MAX_POLYGONS / 3, MARKER_MAX_POLYGONS);
    size_t quarters[4] = {0};
    for (size_t i = 0; i < markers.count; i++)
        quarters[(markers.polygons[i].corners[0].x_px > 1000) + 2 * (markers.polygons[i].corners[0].y_px > 1000)]++;
    for (int i = 0; i < 4; i++)
        assert_in_range(quarters[i], markers.count / 5, markers.count / 3);
    markers_release(&markers);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crossing_is_a_dot_with_a_dark_soft_outline),
        cmocka_unit_test(overlap_is_a_bar_along_the_stretch),
        cmocka_unit_test(overlap_that_runs_behind_the_eye_is_clipped),
        cmocka_unit_test(kinds_differ_in_shape_and_colour),
        cmocka_unit_test(marker_is_faint_only_behind_something_else),
        cmocka_unit_test(contact_behind_the_eye_has_no_marker),
        cmocka_unit_test(crowd_is_thinned_evenly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
