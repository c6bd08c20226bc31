// A second driver: Mesa's zink, which turns OpenGL into Vulkan, here on the processor too.
#define _XOPEN_SOURCE 700

#include "renderer_checks.h"

#include <string.h>

static void zink_draws_what_the_cpu_does(void **state)
{
    Random random = {6};
    Scene *scenes[] = {random_scene(&random, 1500, 0.02), random_grouped_scene(&random, 40)};
    Renderer *cpu = renderer_create(RENDERER_CPU, (RenderLimits){0}, NULL);
    for (int i = 0; i < 2; i++) {
        Shape *shape = shape_create(scenes[i], (ShapeOptions){0}, NULL);
        RenderSettings settings = look_at(scenes[i], shape, 120, 90);
        for (int path = 0; path < PLAIN_PATHS; path++) {
            Renderer *gpu = renderer_create(RENDERER_GPU, PATHS[path], NULL);
            assert_non_null(strstr(renderer_device(gpu), "zink"));
            assert_agrees("zink", gpu, shape, &settings);
            if (i == 1)
                assert_near(
                    difference_of(picture_of(gpu, shape, &settings, 16), picture_of(cpu, shape, &settings, 16)).mean, 0,
                    1.5);
            renderer_destroy(gpu);
        }
        shape_destroy(shape);
        scene_destroy(scenes[i]);
    }
    renderer_destroy(cpu);
}

int main(void)
{
    setenv("GALLIUM_DRIVER", "zink", 1);
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    const struct CMUnitTest tests[] = {cmocka_unit_test(zink_draws_what_the_cpu_does)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
