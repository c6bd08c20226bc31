#include "render/renderer.h"

#include "base/allocate.h"
#include "render/cpu/cpu_depth.h"
#include "render/cpu/cpu_shade.h"
#include "render/gl/device/gl_context.h"
#include "render/gl/frame/redraw.h"

static const double QUEUE_SECONDS = 0.2; // of work that the device may have waiting

struct Renderer {
    RendererKind kind;
    Painter painter;
    Redraw redraw;
    Target depth, picture;
    void *frame; // what a timed frame of the cpu renderer is drawn into
    size_t frame_pixels;
};

Renderer *renderer_create(RendererKind kind, RenderLimits limits, Error *error)
{
    Renderer *renderer = allocate_zeroed(1, sizeof *renderer);
    if (!renderer) {
        error_write(error, "out of memory");
        return NULL;
    }
    renderer->kind = kind;
    if (kind != RENDERER_CPU)
        painter_init(&renderer->painter, kind == RENDERER_PLAIN, limits);
    return renderer;
}

void renderer_destroy(Renderer *renderer)
{
    if (!renderer)
        return;
    if (renderer->kind != RENDERER_CPU) {
        painter_release(&renderer->painter);
        redraw_release(&renderer->redraw);
        target_release(&renderer->depth);
        target_release(&renderer->picture);
    }
    free(renderer->frame);
    free(renderer);
}

bool renderer_load_shaders(Renderer *renderer, const char *folder, Error *error)
{
    return painter_load_shaders(&renderer->painter, folder, error);
}

const char *renderer_device(const Renderer *renderer)
{
    return renderer->kind == RENDERER_CPU ? "cpu" : (const char *)glGetString(GL_RENDERER);
}

TunedFor renderer_tuned_for(const Renderer *renderer)
{
    return renderer->painter.device.limits.tuned_for;
}

static size_t pixel_count(const RenderSettings *settings)
{
    return (size_t)settings->width * (size_t)settings->height;
}

// Tile number `index` of a picture, row by row. Its height is 0 or less past the last.
static Tile tile_of(const Renderer *renderer, const RenderSettings *settings, int index)
{
    int side = renderer->painter.device.limits.tile_side, columns = (settings->width + side - 1) / side;
    Tile tile = {.x = index % columns * side, .y = index / columns * side};
    tile.width = settings->width - tile.x < side ? settings->width - tile.x : side;
    tile.height = settings->height - tile.y < side ? settings->height - tile.y : side;
    return tile;
}

// Where a tile starts in a picture that has its top row first.
static size_t first_pixel(const RenderSettings *settings, Tile tile)
{
    return (size_t)(settings->height - tile.y - tile.height) * (size_t)settings->width + (size_t)tile.x;
}

// Turns the depth buffer's values into distances. A ray that ran out of steps is at 0 there.
static bool finish_distances(const Renderer *renderer, const Camera *camera, float *distances, Error *error)
{
    const ShaderView *view = &renderer->painter.pass.view;
    double factor = 1 / (view->depth_scale * view->scale), slope = camera->orthographic ? 0 : camera->pixel_size;
    size_t hits = 0, unfinished = 0;
    for (int row = 0; row < camera->height; row++) {
        for (int column = 0; column < camera->width; column++, distances++) {
            double x = (column + 0.5 - 0.5 * camera->width) * slope, y = (row + 0.5 - 0.5 * camera->height) * slope;
            hits += *distances < 1;
            unfinished += *distances == 0;
            *distances = *distances < 1 ? (float)(*distances * factor * sqrt(1 + x * x + y * y)) : 0;
        }
    }
    return unfinished <= hits / 100 + 4 ||
           error_set(error, "the plain renderer ran out of steps at %zu pixels; use --renderer gpu", unfinished);
}

// With no `distances`, draws the tiles and leaves them unread.
static bool draw_depth(Renderer *renderer, const Shape *shape, const RenderSettings *settings, float *distances,
                       Error *error)
{
    Camera camera = camera_make(settings->viewpoint, settings->width, settings->height);
    if (renderer->kind == RENDERER_CPU)
        return cpu_depth_draw(shape, &camera, distances) || error_out_of_memory(error);
    Device *device = &renderer->painter.device;
    ShapeCache *cache = &renderer->painter.cache;
    MarchPass *pass = &renderer->painter.pass;
    device->programs.seconds = settings->seconds;
    if (!shape_cache_update(cache, shape, settings->viewpoint, error))
        return false;
    Tile tile;
    for (int index = 0; (tile = tile_of(renderer, settings, index)).height > 0; index++) {
        View view = view_of_tile(camera, tile);
        bool ok = march_begin(pass, device, cache, &view, MARCH_DEPTH, &renderer->depth, error);
        for (; ok && !march_is_over(pass); pacer_wait(&device->pacer, QUEUE_SECONDS))
            ok = march_continue(pass, device, cache, error);
        pacer_submit(&device->pacer);
        if (!ok)
            return false;
        if (distances && !device_read_depths(device, renderer->depth.depth, tile.width, tile.height,
                                             distances + first_pixel(settings, tile), settings->width, error))
            return false;
    }
    return gl_check(error) && (!distances || finish_distances(renderer, &camera, distances, error));
}

static bool paint(Painter *painter, const Shape *shape, const RenderSettings *settings, PaintJob job, Progress progress,
                  Error *error)
{
    bool ok = painter_begin(painter, shape, settings, job, error);
    for (; ok && !painter_is_done(painter); pacer_wait(&painter->device.pacer, QUEUE_SECONDS))
        ok = painter_continue(painter, error) && progress_check(progress, painter_progress(painter), error);
    pacer_submit(&painter->device.pacer);
    return ok;
}

static bool draw_shaded(Renderer *renderer, const Shape *shape, const RenderSettings *settings, ShadeOptions options,
                        uint8_t *rgba, Error *error)
{
    if (renderer->kind == RENDERER_CPU)
        return cpu_shade_draw(shape, settings, options, rgba, error);
    Painter *painter = &renderer->painter;
    painter->device.programs.seconds = settings->seconds;
    double done = 0;
    Tile tile;
    for (int index = 0; (tile = tile_of(renderer, settings, index)).height > 0; index++) {
        ProgressStage stage = {options.progress, done, done + tile.width * tile.height / (double)pixel_count(settings)};
        PaintJob job = {
            .tile = tile, .samples = options.samples, .picture = &renderer->picture, .rig_bounds = options.rig_bounds};
        if (!paint(painter, shape, settings, job, progress_of_stage(&stage), error) ||
            !painter_finish(painter, 1, tile, error))
            return false;
        pacer_wait(&painter->device.pacer, 0);
        gl_read_pixels(tile.width, tile.height, rgba + 4 * first_pixel(settings, tile), settings->width);
        done = stage.end;
    }
    return gl_check(error);
}

bool renderer_depth(Renderer *renderer, const Shape *shape, const RenderSettings *settings, DepthImage *image,
                    Error *error)
{
    *image = (DepthImage){settings->width, settings->height, allocate_zeroed(pixel_count(settings), sizeof(float))};
    if (image->distances ? draw_depth(renderer, shape, settings, image->distances, error) : error_out_of_memory(error))
        return true;
    free(image->distances);
    *image = (DepthImage){0};
    return false;
}

bool renderer_shaded(Renderer *renderer, const Shape *shape, const RenderSettings *settings, ShadeOptions options,
                     Image *image, Error *error)
{
    if (options.samples <= 0)
        options.samples = renderer->kind == RENDERER_PLAIN ? PLAIN_DEFAULT_SAMPLES : RENDER_DEFAULT_SAMPLES;
    *image = (Image){settings->width, settings->height, allocate_zeroed(pixel_count(settings), 4)};
    if (image->rgba ? draw_shaded(renderer, shape, settings, options, image->rgba, error) : error_out_of_memory(error))
        return true;
    free(image->rgba);
    *image = (Image){0};
    return false;
}

static bool draw_cpu_frame(Renderer *renderer, const Shape *shape, const RenderSettings *settings, RenderPass pass,
                           Error *error)
{
    if (renderer->frame_pixels != pixel_count(settings)) {
        free(renderer->frame);
        renderer->frame = allocate_zeroed(pixel_count(settings), 4);
        renderer->frame_pixels = renderer->frame ? pixel_count(settings) : 0;
    }
    if (!renderer->frame)
        return error_out_of_memory(error);
    return pass == PASS_DEPTH
               ? draw_depth(renderer, shape, settings, renderer->frame, error)
               : draw_shaded(renderer, shape, settings, (ShadeOptions){.samples = 1}, renderer->frame, error);
}

bool renderer_frame(Renderer *renderer, const Shape *shape, const RenderSettings *settings, RenderPass pass,
                    Error *error)
{
    if (renderer->kind == RENDERER_CPU)
        return draw_cpu_frame(renderer, shape, settings, pass, error);
    bool ok = pass == PASS_DEPTH
                  ? draw_depth(renderer, shape, settings, NULL, error)
                  : paint(&renderer->painter, shape, settings,
                          (PaintJob){.tile = {0, 0, settings->width, settings->height}, .picture = &renderer->picture},
                          (Progress){0}, error);
    pacer_wait(&renderer->painter.device.pacer, 0);
    glFinish();
    return ok && gl_check(error);
}

static bool start_redraw(Renderer *renderer, const Shape *shape, const RenderSettings *settings, Error *error)
{
    target_release(&renderer->picture);
    return target_bind(&renderer->picture, (TargetFormat){.color = GL_RGBA8}, settings->width, settings->height,
                       error) &&
           redraw_start(&renderer->redraw, &renderer->painter, shape, settings, shape_bounds(shape), error);
}

bool renderer_redraw(Renderer *renderer, const Shape *shape, const RenderSettings *settings, Error *error)
{
    Painter *painter = &renderer->painter;
    Redraw *redraw = &renderer->redraw;
    if (renderer->kind == RENDERER_CPU || !redraw_suits(painter, settings))
        return renderer_frame(renderer, shape, settings, PASS_SHADED, error);
    bool ok = (!redraw->is_started || redraw_follow(redraw, painter, shape, &renderer->picture, error)) &&
              (redraw->is_started || start_redraw(renderer, shape, settings, error)) &&
              redraw_begin(redraw, painter, shape, error);
    for (; ok && !redraw_is_done(redraw); pacer_wait(&painter->device.pacer, QUEUE_SECONDS))
        ok = redraw_continue(redraw, painter, &renderer->picture, error);
    pacer_wait(&painter->device.pacer, 0);
    glFinish();
    return ok && gl_check(error);
}
