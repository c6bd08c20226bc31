// The example scenes in assets/ are a user's first sight of the program.
#include "program.h"

#include "base/allocate.h"
#include "field/field.h"
#include "io/scene_file.h"

static const char *example(const char *name)
{
    return scratch_printf("%s/assets/%s.seg", SOURCE_FOLDER, name);
}

static void examples_load_cleanly_and_have_no_contacts(void **state)
{
    const char *names[] = {"creature", "fox", "hook", "hand", "tree", "knot", "truss"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Outcome outcome = run_segmarch("check", example(names[i]));
        assert_status(outcome, 0);
        assert_string_equal(outcome.err, "");
    }
}

static void the_examples_fit_a_shadertoy_shader(void **state)
{
    const char *names[] = {"creature", "hook", "hand", "truss", "crossing", "knot", "tree"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_status(run_segmarch("shader", example(names[i]), "-o", "example.glsl"), 0);
}

static uint32_t mirror_of(const Scene *scene, uint32_t node)
{
    NodeData data = scene->nodes[node].data;
    data.position.x = -data.position.x;
    for (uint32_t other = 0; other < scene->node_slots; other++)
        if (vec3_equal(scene->nodes[other].data.position, data.position) &&
            scene->nodes[other].data.style.radius == data.style.radius)
            return other;
    fail_msg("node %lld has no mirror image", (long long)data.id);
    return node;
}

static void creature_is_its_own_mirror_image(void **state)
{
    Scene *scene = scene_load(example("creature"), (Warnings){0}, NULL).scene;
    assert_non_null(scene);
    for (uint32_t node = 0; node < scene->node_slots; node++)
        assert_int_equal(scene->nodes[mirror_of(scene, node)].data.style.color, scene->nodes[node].data.style.color);
    for (uint32_t segment = 0; segment < scene->segment_slots; segment++) {
        const uint32_t *ends = scene->segments[segment].nodes;
        uint32_t image = scene_find_segment(scene, mirror_of(scene, ends[0]), mirror_of(scene, ends[1]));
        assert_int_not_equal(image, NO_INDEX);
        assert_int_equal(scene->segments[image].style.group, scene->segments[segment].style.group);
        for (int end = 0; end < 2; end++)
            assert_near(scene_segment_radius(scene, image, end), scene_segment_radius(scene, segment, end), 0);
    }
    scene_destroy(scene);
}

// Its back is at Y = 0, its face at Y = -6, and a hole at Z = 48.
static void the_hook_takes_a_countersunk_screw_and_lies_flat(void **state)
{
    Scene *scene = scene_load(example("hook"), (Warnings){0}, NULL).scene;
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    assert_near(field_at(shape, (Vec3){8, 0, 58}), 0, 1e-9);
    assert_near(field_at(shape, (Vec3){2.25, -0.7, 48}), 0, 1e-9);
    for (int step = 0; step < 3; step++) // At 90 degrees, the cone widens as fast as it rises.
        assert_near(field_at(shape, (Vec3){3 + 0.4 * step, -4.3 - 0.4 * step, 48}), 0, 0.01);
    for (int y = -60; y <= 0; y++) // The arm is out of the screwdriver's way.
        assert_true(field_at(shape, (Vec3){2, y, 48}) > 0);
    shape_destroy(shape);
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(examples_load_cleanly_and_have_no_contacts),
        cmocka_unit_test(the_examples_fit_a_shadertoy_shader),
        cmocka_unit_test(creature_is_its_own_mirror_image),
        cmocka_unit_test(the_hook_takes_a_countersunk_screw_and_lies_flat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
