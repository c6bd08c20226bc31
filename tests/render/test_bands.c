// A chain of straight segments is faceted, and the sun's highlight shows the facets as bands. Smooth must hide them,
// and the renderer must add none.
#include "edit/session/commit.h"
#include "renderer_checks.h"

#include "edit/sculpt/curves.h"
#include "geom/rotation.h"

enum { WIDTH = 400, HEIGHT = 300, MARGIN_PX = 4 };
enum { LEVELS_PER_DEGREE = 12 }; // of the normal, where the highlight is steepest on this colour

// Takes the scene. A single sample keeps the steps in the light sharp.
static Image draw(Scene *scene, int path, Vec3 target)
{
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    RenderSettings settings = {{vec3_add(target, (Vec3){0, 0, 3}), target, 20, .orthographic = true},
                               WIDTH,
                               HEIGHT,
                               .background = BACKGROUND_TRANSPARENT};
    Renderer *renderer = renderer_create(RENDERER_GPU, PATHS[path], NULL);
    Image image = picture_of(renderer, shape, &settings, 1);
    renderer_destroy(renderer);
    shape_destroy(shape);
    scene_destroy(scene);
    return image;
}

static const uint8_t *pixel(Image image, int x, int y)
{
    return image.rgba + 4 * ((size_t)y * WIDTH + (size_t)x);
}

// Away from the outline, and in the sun: the shadow's edge is sharp, and is no band.
static bool is_lit(Image image, int x, int y)
{
    for (int dy = -MARGIN_PX; dy <= MARGIN_PX; dy++)
        for (int dx = -MARGIN_PX; dx <= MARGIN_PX; dx++)
            if (pixel(image, x + dx, y + dy)[3] < 255 || pixel(image, x + dx, y + dy)[1] < 130)
                return false;
    return true;
}

// In levels of 255, between a pixel of `a` and the one of `b` that is `shift_px` to its right.
static int greatest_difference(Image a, Image b, int shift_px)
{
    int greatest = 0, compared = 0;
    for (int y = MARGIN_PX; y < HEIGHT - MARGIN_PX; y++) {
        for (int x = MARGIN_PX; x < WIDTH - MARGIN_PX; x++) {
            if (!is_lit(a, x, y))
                continue;
            for (int channel = 0; channel < 3; channel++)
                greatest = (int)max_of(greatest, abs(pixel(a, x, y)[channel] - pixel(b, x + shift_px, y)[channel]));
            compared++;
        }
    }
    assert_true(compared > 3000);
    return greatest;
}

static void add_to_chain(Scene *scene, Vec3 position, double radius)
{
    uint32_t node = add_node(scene, position, radius);
    scene->nodes[node].data.style.color = 0x2fb5a0;
    scene->nodes[node].data.style.has_color = true;
    if (node > 0)
        scene_add_segment(scene, node - 1, node, 0, NULL);
}

static Scene *ring(int count)
{
    Scene *scene = scene_create();
    for (int i = 0; i < count; i++)
        add_to_chain(scene, (Vec3){2 * cos(2 * PI * i / count), 2 * sin(2 * PI * i / count), 0}, 0.15);
    scene_add_segment(scene, (uint32_t)count - 1, 0, 0, NULL);
    return scene;
}

static Scene *smoothed(Scene *scene)
{
    EditSession session;
    assert_true(edit_session_start(&session, scene, NULL));
    for (uint32_t node = 0; node < scene->node_slots; node++)
        selection_add_node(&session.selection, scene, node);
    assert_true(curve_smooth(&session, SPLINE_DEFAULT_DEGREES) && edit_session_commit(&session, "Smooth", NULL));
    Scene *copy = scene_copy(scene);
    edit_session_release(&session);
    return copy;
}

static void a_smoothed_ring_is_lit_like_a_torus(void **state)
{
    const Vec3 highlight = {-1.26, 1.55, 0};
    for (int path = 0; path < PLAIN_PATHS; path++) {
        Image torus = draw(ring(3600), path, highlight), actual = draw(smoothed(ring(26)), path, highlight);
        assert_in_range(greatest_difference(torus, actual, 0), 0, LEVELS_PER_DEGREE * 3 / 4);
        free(torus.rgba);
        free(actual.rgba);
    }
}

// Its axis is straight, so only the change in its taper makes facets.
static void a_smoothed_spindle_has_no_steps_along_it(void **state)
{
    for (int path = 0; path < PLAIN_PATHS; path++) {
        Scene *scene = scene_create();
        add_to_chain(scene, (Vec3){-1.2, 0, 0}, 0.4);
        add_to_chain(scene, (Vec3){-0.2, 0, 0}, 0.1);
        add_to_chain(scene, (Vec3){0.9, 0, 0}, 0.5);
        Image image = draw(smoothed(scene), path, (Vec3){0, 0, 0});
        assert_in_range(greatest_difference(image, image, 1), 0, LEVELS_PER_DEGREE * 3 / 2);
        free(image.rgba);
    }
}

static Scene *cone(int segments)
{
    Scene *scene = scene_create();
    scene->settings.blend = 0.07;
    for (int i = 0; i <= segments; i++)
        add_to_chain(scene, (Vec3){-0.6 + 1.2 * i / segments, -0.4 + 0.8 * i / segments, 0}, 0.2 - 0.1 * i / segments);
    return scene;
}

static void a_cone_of_many_segments_has_no_rings(void **state)
{
    for (int path = 0; path < PLAIN_PATHS; path++) {
        Image whole = draw(cone(1), path, (Vec3){0, 0, 0}), split = draw(cone(24), path, (Vec3){0, 0, 0});
        assert_in_range(greatest_difference(whole, split, 0), 0, 2);
        free(whole.rgba);
        free(split.rgba);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_smoothed_ring_is_lit_like_a_torus),
        cmocka_unit_test(a_smoothed_spindle_has_no_steps_along_it),
        cmocka_unit_test(a_cone_of_many_segments_has_no_rings),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
