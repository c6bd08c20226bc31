// What the tests of the OpenGL renderers share.
#pragma once

#include "testing.h"

#include "render/gl/device/gl_context.h"
#include "render/picture_compare.h"
#include "render/renderer.h"

#include <stdlib.h>

static inline int open_context(void **state)
{
    Error error;
    *state = headless_context_create(&error);
    if (!*state)
        print_error("%s\n", error.text);
    return *state ? 0 : -1;
}

static inline int close_context(void **state)
{
    headless_context_destroy(*state);
    return 0;
}

static inline RenderSettings look_at(const Scene *scene, const Shape *shape, int width, int height)
{
    return (RenderSettings){
        .viewpoint = viewpoint_of_scene(scene, shape, (double)width / height), .width = width, .height = height};
}

static inline DepthImage depth_of(Renderer *renderer, const Shape *shape, const RenderSettings *settings)
{
    DepthImage image;
    Error error;
    if (!renderer_depth(renderer, shape, settings, &image, &error))
        fail_msg("%s", error.text);
    return image;
}

static inline Image picture_of(Renderer *renderer, const Shape *shape, const RenderSettings *settings, int samples)
{
    Image image;
    Error error;
    if (!renderer_shaded(renderer, shape, settings, (ShadeOptions){.samples = samples}, &image, &error))
        fail_msg("%s", error.text);
    return image;
}

typedef ColorDifference Difference;

// Frees both.
static inline Difference difference_of(Image a, Image b)
{
    Difference difference = picture_compare_colors(&a, &b);
    free(a.rgba);
    free(b.rgba);
    return difference;
}

// The gpu renderer's two paths, and then each with its parts in a texture and its picture in tiles.
enum { PLAIN_PATHS = 2 };
static const RenderLimits PATHS[] = {{.tuned_for = TUNED_FOR_SOFTWARE},
                                     {.tuned_for = TUNED_FOR_HARDWARE},
                                     {48, 100, .tuned_for = TUNED_FOR_SOFTWARE},
                                     {48, 100, .tuned_for = TUNED_FOR_HARDWARE}};

// The renderer's depths are the cpu renderer's, on 99% of the pixels that are hit and on all that are away from
// outlines.
static inline void assert_within(const char *name, Renderer *renderer, const Shape *shape,
                                 const RenderSettings *settings, double tolerance)
{
    Renderer *cpu = renderer_create(RENDERER_CPU, (RenderLimits){0}, NULL);
    DepthImage expected = depth_of(cpu, shape, settings), actual = depth_of(renderer, shape, settings);
    DepthDifference difference = picture_compare_depths(shape, settings, &expected, &actual, tolerance);
    if (difference.hit < 200 || !picture_depths_agree(difference))
        fail_msg("%s, blend %g: %d of %d pixels differ; off the outlines, %d are empty and %d misplaced, from %d,%d",
                 name, shape->swell, difference.different, difference.hit, difference.empty, difference.misplaced,
                 difference.first_x, difference.first_y);
    free(expected.distances);
    free(actual.distances);
    renderer_destroy(cpu);
}

static inline void assert_agrees(const char *name, Renderer *renderer, const Shape *shape,
                                 const RenderSettings *settings)
{
    assert_within(name, renderer, shape, settings, 1e-3 * vec3_largest(box_size(shape_bounds(shape))));
}
