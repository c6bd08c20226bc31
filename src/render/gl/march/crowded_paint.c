#include "render/gl/march/crowded_paint.h"

#include "base/allocate.h"
#include "base/os/platform.h"
#include "base/tasks/parallel.h"
#include "field/field.h"

#include <string.h>

enum { LEFT_TO_HOST = 1 << 30 }; // in a pixel's first word, above its normal
static const double STEP_SECONDS = 0.005;

void crowded_paint_start(CrowdedPaint *paint, Tile pixels, const Camera *camera)
{
    pixels.width = (int)min_of(pixels.width, camera->width - pixels.x);
    pixels.height = (int)min_of(pixels.height, camera->height - pixels.y);
    paint->pixels = pixels;
    paint->words.count = paint->hits.count = paint->done = 0;
    if (pixels.width == 0)
        return;
    glEnable(GL_SCISSOR_TEST);
    glScissor(pixels.x, pixels.y, pixels.width, pixels.height);
    glClearBufferuiv(GL_COLOR, 0, (const GLuint[4]){0});
    glDisable(GL_SCISSOR_TEST);
}

static bool read_hits(CrowdedPaint *paint, const Target *target)
{
    Tile pixels = paint->pixels;
    size_t count = (size_t)pixels.width * (size_t)pixels.height;
    if (!ARRAY_RESERVE(paint->words.items, paint->words.capacity, 4 * count) ||
        !ARRAY_RESERVE(paint->hits.items, paint->hits.capacity, count))
        return false;
    uint32_t *words = paint->words.items;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffer);
    // WebGL need not read fewer than four channels.
    glReadPixels(pixels.x, pixels.y, pixels.width, pixels.height, GL_RGBA_INTEGER, GL_UNSIGNED_INT, words);
    for (size_t i = 0; i < count; i++) {
        words[2 * i] = words[4 * i];
        words[2 * i + 1] = words[4 * i + 1];
        if (words[2 * i] & LEFT_TO_HOST)
            paint->hits.items[paint->hits.count++] = (uint32_t)i;
    }
    paint->words.count = 2 * count;
    return true;
}

typedef struct {
    CrowdedPaint *paint;
    const Shape *shape;
    const ShaderView *view;
    atomic_size_t next; // of the hits
    double until_s;
} Step;

// As write_hit packs it.
static uint32_t color_word(Surface surface)
{
    uint32_t word = surface.finish;
    for (int channel = 0; channel < 3; channel++)
        word = word << 10 | (uint32_t)(sqrt(clamp(vec3_component(surface.color, channel), 0, 1)) * 1023 + 0.5);
    return word;
}

static void color_hit(const Step *step, uint32_t hit)
{
    const View *view = &step->view->view;
    const Camera *camera = &view->camera;
    Tile pixels = step->paint->pixels;
    uint32_t *words = step->paint->words.items + 2 * (size_t)hit;
    float written;
    memcpy(&written, &words[1], sizeof written);
    double depth = written / step->view->scale, pixel_size = camera_pixel_size_at(camera, depth);
    int x = pixels.x + (int)hit % pixels.width, y = pixels.y + (int)hit / pixels.width;
    Vec3 offset =
        vec3_step(vec3_scale(camera->forward, depth), camera->right, (x + 0.5 - view->center_x_px) * pixel_size);
    offset = vec3_step(offset, camera->up, (y + 0.5 - view->center_y_px) * pixel_size);
    words[0] -= LEFT_TO_HOST;
    words[1] = color_word(field_surface(step->shape, vec3_add(camera->eye, offset)));
}

static void color_hits(void *context, int thread)
{
    (void)thread;
    Step *step = context;
    const U32List *hits = &step->paint->hits;
    for (size_t i; (i = atomic_fetch_add(&step->next, 1)) < hits->count;) {
        color_hit(step, hits->items[i]);
        if (platform_seconds() > step->until_s)
            return;
    }
}

bool crowded_paint_continue(CrowdedPaint *paint, const Shape *shape, const ShaderView *view, const Target *target)
{
    if (paint->words.count == 0 && !read_hits(paint, target))
        return false;
    if (paint->hits.count == 0)
        return true;
    Step step = {paint, shape, view, paint->done, platform_seconds() + STEP_SECONDS};
    parallel_for(parallel_thread_count(), true, color_hits, &step);
    paint->done = step.next < paint->hits.count ? step.next : paint->hits.count;
    if (crowded_paint_is_over(paint)) {
        Tile pixels = paint->pixels;
        glBindTexture(GL_TEXTURE_2D, target->color);
        glTexSubImage2D(GL_TEXTURE_2D, 0, pixels.x, pixels.y, pixels.width, pixels.height, GL_RG_INTEGER,
                        GL_UNSIGNED_INT, paint->words.items);
    }
    return true;
}

void crowded_paint_release(CrowdedPaint *paint)
{
    free(paint->words.items);
    free(paint->hits.items);
}
