// In the depth pass, the renderers agree on 99% of the pixels that are hit, to 0.1% of the scene's size, and on
// all that are away from outlines.
#include "renderer_checks.h"

#include "base/allocate.h"
#include "field/field.h"
#include "field/shape/blend_budget.h"
#include "hard_cases.h"
#include "io/scene_file.h"
#include "scene/measure.h"
#include "scratch.h"

#include <string.h>

static void assert_scene_agrees(const char *name, Renderer *renderer, const Scene *scene, int width, int height)
{
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    RenderSettings settings = look_at(scene, shape, width, height);
    assert_agrees(name, renderer, shape, &settings);
    shape_destroy(shape);
}

static void assert_hard_cases_agree(RendererKind kind, RenderLimits limits)
{
    Renderer *renderer = renderer_create(kind, limits, NULL);
    for (size_t i = 0; i < 2 * HARD_CASE_COUNT; i++) {
        Scene *scene = hard_case_scene(&HARD_CASES[i / 2], i % 2);
        assert_scene_agrees(HARD_CASES[i / 2].name, renderer, scene, 131, 99);
        scene_destroy(scene);
    }
    renderer_destroy(renderer);
}

static void plain_draws_the_hard_cases(void **state)
{
    assert_hard_cases_agree(RENDERER_PLAIN, (RenderLimits){0});
}

static void gpu_draws_the_hard_cases(void **state)
{
    for (size_t path = 0; path < COUNT_OF(PATHS); path++)
        assert_hard_cases_agree(RENDERER_GPU, PATHS[path]);
}

static void gpu_draws_random_scenes_from_outside_and_within(void **state)
{
    for (size_t path = 0; path < COUNT_OF(PATHS); path++) {
        Renderer *renderer = renderer_create(RENDERER_GPU, PATHS[path], NULL);
        for (uint64_t seed = 0; seed < 12; seed++) {
            Random random = {seed};
            Scene *scene = random_scene(&random, seed % 3 ? 60 : 1200, (seed % 3 ? 0.1 : 0.02) * (double)(seed % 4));
            Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
            RenderSettings settings = look_at(scene, shape, 160, 120);
            settings.viewpoint.orthographic = seed % 5 == 4;
            while (seed % 5 == 2 &&
                   (settings.viewpoint.fov_degrees < 90 || field_at(shape, settings.viewpoint.eye) < 0.02))
                settings.viewpoint = (Viewpoint){.eye = random_point(&random, 0.5), .fov_degrees = 90};
            assert_agrees(scratch_printf("path %zu, seed %d", path, (int)seed), renderer, shape, &settings);
            shape_destroy(shape);
            scene_destroy(scene);
        }
        renderer_destroy(renderer);
    }
}

// From afar a neuron's fillets are smaller than the tolerance, so look at them closely.
static void assert_branch_points_agree(const char *name, Renderer *renderer, Scene *scene)
{
    scene->settings.blend = 2 * scene_typical_radius(scene);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    int seen = 0;
    for (const Node *node = scene->nodes + scene->node_slots; node-- > scene->nodes && seen < 3;) {
        Vec3 eye = vec3_step(node->data.position, (Vec3){1, 2, 5}, scene->settings.blend);
        if (node->degree < 3 || node->data.style.radius < 0.2 * scene->settings.blend ||
            field_at(shape, eye) < scene->settings.blend)
            continue;
        RenderSettings settings = {{eye, node->data.position, .fov_degrees = 30}, .width = 100, .height = 100};
        assert_within(name, renderer, shape, &settings, 0.02 * scene->settings.blend);
        seen++;
    }
    assert_int_equal(seen, 3);
    shape_destroy(shape);
}

static void gpu_draws_real_neurons_sharp_and_blended(void **state)
{
    static const char *const names[] = {"swc/allen_v1_interneuron.swc", "swc/em_nanometre_coordinates.swc",
                                        "swc/mouselight_large_axon.swc", "swc/neuromorpho_three_point_soma.swc",
                                        "swc/flywire_parent_after_child.swc"};
    real_data_path("");
    for (size_t turn = 0; turn < PLAIN_PATHS * COUNT_OF(names); turn++) {
        size_t i = turn / PLAIN_PATHS;
        Renderer *renderer = renderer_create(RENDERER_GPU, PATHS[turn % PLAIN_PATHS], NULL);
        Scene *scene = scene_load(real_data_path(names[i]), (Warnings){0}, NULL).scene;
        assert_non_null(scene);
        assert_scene_agrees(names[i], renderer, scene, 800, 600);
        scene->settings.blend = scene_typical_radius(scene);
        assert_scene_agrees(names[i], renderer, scene, 800, 600);
        assert_branch_points_agree(names[i], renderer, scene);
        scene_destroy(scene);
        renderer_destroy(renderer);
    }
}

static void gpu_follows_edits_across_the_size_of_the_uniform_block(void **state)
{
    for (int as_hardware = 0; as_hardware < 2; as_hardware++) {
        RenderLimits limits = {.uniform_block_bytes = 16384,
                               .tuned_for = as_hardware ? TUNED_FOR_HARDWARE : TUNED_FOR_SOFTWARE}; // 341 parts
        Renderer *renderer = renderer_create(RENDERER_GPU, limits, NULL);
        Random random = {5};
        Scene *scene = random_scene(&random, 335, 0.06);
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        RenderSettings settings = look_at(scene, shape, 120, 90);
        assert_in_range(shape->part_slots, 300, 340);
        while (shape->part_slots < 345) {
            uint32_t node = random_below(&random, scene->node_slots);
            Vec3 near = vec3_add(scene->nodes[node].data.position, random_point(&random, 0.3));
            add_segment(scene, node, add_node(scene, near, 0.05));
            assert_true(shape_update(shape, scene, NULL));
            assert_agrees("a growing scene", renderer, shape, &settings);
        }
        shape_destroy(shape);
        scene_destroy(scene);
        renderer_destroy(renderer);
    }
}

static void assert_updates_match(RenderLimits limits, Scene *scene, int edits)
{
    Random random = {9};
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    RenderSettings settings = look_at(scene, shape, 120, 90);
    Renderer *updated = renderer_create(RENDERER_GPU, limits, NULL),
             *fresh = renderer_create(RENDERER_GPU, limits, NULL);
    for (int i = 0; i < edits; i++) {
        if (scene->settings.group_count > 1 && i % 3 == 0) { // The last nodes are the fat ones that groups have.
            uint32_t last = scene->node_slots - 1 - random_below(&random, scene->settings.group_count - 1);
            scene_move_node(scene, last, random_point(&random, 0.6));
        }
        for (uint32_t s = 0; scene->settings.group_count > 1 && i % 5 == 4 && s < scene->segment_slots; s += 13)
            if (scene->segments[s].alive) // Some cuts become solid, and the other way round.
                scene_set_segment_style(
                    scene, s, (SegmentStyle){.group = (uint16_t)random_below(&random, scene->settings.group_count)});
        if (scene->settings.plane_count > 0 && i % 7 == 6)
            scene->settings.planes[0].offset = random_between(&random, 0, 0.6);
        uint32_t node = random_below(&random, scene->node_slots), segment = random_below(&random, scene->segment_slots);
        if (i % 2)
            scene_move_node(scene, node, vec3_add(scene->nodes[node].data.position, random_point(&random, 0.3)));
        else
            scene_set_segment_alive(scene, segment, !scene->segments[segment].alive);
        assert_true(shape_update(shape, scene, NULL));
        Shape *rebuilt = shape_create(scene, (ShapeOptions){0}, NULL);
        DepthImage actual = depth_of(updated, shape, &settings), expected = depth_of(fresh, rebuilt, &settings);
        int wrong = 0; // Rounding may tip a ray that only just grazes.
        for (int pixel = 0; pixel < settings.width * settings.height; pixel++)
            wrong += !(fabsf(actual.distances[pixel] - expected.distances[pixel]) < 1e-3F);
        assert_in_range(wrong, 0, 2);
        free(actual.distances);
        free(expected.distances);
        shape_destroy(rebuilt);
    }
    renderer_destroy(updated);
    renderer_destroy(fresh);
    shape_destroy(shape);
    scene_destroy(scene);
}

static void updated_picture_equals_one_drawn_from_scratch(void **state)
{
    for (int path = 0; path < PLAIN_PATHS; path++) {
        Random random = {9};
        assert_updates_match(PATHS[path], random_scene(&random, 150, 0.08), 30);
        assert_updates_match(PATHS[path], random_scene(&random, 3500, 0.01), 6);
        for (int i = 0; i < 3; i++)
            assert_updates_match(PATHS[path], random_grouped_scene(&random, 150), 15);
    }
}

static void assert_refused(RendererKind kind, RenderLimits limits, const Scene *scene, const char *reason)
{
    Renderer *renderer = renderer_create(kind, limits, NULL);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    RenderSettings settings = look_at(scene, shape, 32, 32);
    DepthImage image;
    Error error;
    assert_false(renderer_depth(renderer, shape, &settings, &image, &error));
    if (!strstr(error.text, reason))
        fail_msg("%s", error.text);
    shape_destroy(shape);
    renderer_destroy(renderer);
}

static void what_cannot_be_drawn_is_refused(void **state)
{
    Random random = {1};
    Scene *scene = random_scene(&random, 3000, 0);
    assert_refused(RENDERER_PLAIN, (RenderLimits){0}, scene, "the plain renderer takes at most");
    scene->settings.blend = 5;
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    Error error;
    assert_false(blend_budget_check(shape, &error));
    assert_non_null(strstr(error.text, "too wide"));
    scene->settings.blend = blend_budget_limit(shape, NO_INDEX, 5);
    assert_true(shape_update(shape, scene, NULL));
    assert_true(shape->swell > 0.1 && shape->swell < 1);
    assert_true(blend_budget_check(shape, NULL));
    shape_destroy(shape);
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_draws_the_hard_cases),
        cmocka_unit_test(gpu_draws_the_hard_cases),
        cmocka_unit_test(gpu_draws_random_scenes_from_outside_and_within),
        cmocka_unit_test(gpu_draws_real_neurons_sharp_and_blended),
        cmocka_unit_test(gpu_follows_edits_across_the_size_of_the_uniform_block),
        cmocka_unit_test(updated_picture_equals_one_drawn_from_scratch),
        cmocka_unit_test(what_cannot_be_drawn_is_refused),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
