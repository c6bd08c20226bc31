// A second driver: Mesa's zink, which turns OpenGL into Vulkan, here on the processor too.
#define _XOPEN_SOURCE 700

#include "renderer_checks.h"

#include <glad/gl.h>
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

// Mesa's Vulkan driver frees a destroyed pipeline only after its next submission. One that still waits at exit holds a
// block by its end, which LeakSanitizer takes for a leak. So a new context, which needs no pipeline, submits twice:
// once the second is done, so is the freeing after the first.
static int close_context_and_free_pipelines(void **state)
{
    if (close_context(state) != 0 || open_context(state) != 0)
        return -1;
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, 8, (char[8]){0}, GL_STATIC_DRAW);
    for (int i = 0; i < 2; i++) {
        glCopyBufferSubData(GL_ARRAY_BUFFER, GL_ARRAY_BUFFER, 0, 4, 4);
        glFinish();
    }
    glDeleteBuffers(1, &buffer);
    return close_context(state);
}

int main(void)
{
    setenv("GALLIUM_DRIVER", "zink", 1);
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    const struct CMUnitTest tests[] = {cmocka_unit_test(zink_draws_what_the_cpu_does)};
    return cmocka_run_group_tests(tests, open_context, close_context_and_free_pipelines);
}
