// The example scenes in assets/ are a user's first sight of the program.
#include "program.h"

#include "allocate.h"
#include "scene_file.h"

static const char *example(const char *name)
{
    return scratch_printf("%s/assets/%s.seg", SOURCE_FOLDER, name);
}

static void examples_load_cleanly_and_have_no_contacts(void **state)
{
    const char *names[] = {"creature", "hand", "tree", "knot", "truss"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Outcome outcome = run_segmarch("check", example(names[i]));
        assert_status(outcome, 0);
        assert_string_equal(outcome.err, "");
    }
}

static void small_examples_fit_a_shadertoy_shader(void **state)
{
    const char *names[] = {"creature", "hand", "truss", "crossing"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_status(run_segmarch("shader", example(names[i]), "-o", "example.glsl"), 0);
}

static uint32_t mirror_of(const Scene *scene, uint32_t node)
{
    NodeData data = scene->nodes[node].data;
    data.position.x = -data.position.x;
    for (uint32_t other = 0; other < scene->node_slots; other++)
        if (vec3_equal(scene->nodes[other].data.position, data.position) &&
            scene->nodes[other].data.radius == data.radius)
            return other;
    fail_msg("node %lld has no mirror image", (long long)data.id);
    return node;
}

static void creature_is_its_own_mirror_image(void **state)
{
    Scene *scene = scene_load(example("creature"), (Warnings){0}, NULL).scene;
    assert_non_null(scene);
    for (uint32_t node = 0; node < scene->node_slots; node++)
        assert_int_equal(scene->nodes[mirror_of(scene, node)].data.color, scene->nodes[node].data.color);
    for (uint32_t segment = 0; segment < scene->segment_slots; segment++) {
        const uint32_t *ends = scene->segments[segment].nodes;
        assert_int_not_equal(scene_find_segment(scene, mirror_of(scene, ends[0]), mirror_of(scene, ends[1])), NO_INDEX);
    }
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(examples_load_cleanly_and_have_no_contacts),
        cmocka_unit_test(small_examples_fit_a_shadertoy_shader),
        cmocka_unit_test(creature_is_its_own_mirror_image),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
