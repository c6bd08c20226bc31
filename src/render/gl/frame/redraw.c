#include "render/gl/frame/redraw.h"

#include "field/shape/part.h"
#include "render/gl/frame/shadow_reach.h"

static const double SUN_TEXEL_PX = 2;
static const double FILTER_PX = 3;   // as far as compose.frag reads from a pixel
enum { MOST_COVERING_PARTS = 5000 }; // With more, the shape is taken to cover the picture.

enum { SOFT_LIGHT_COST = 4, COMPOSE_COST = 2 }; // of one pixel, in the units of batch.h

static const TargetFormat SURFACE_FORMAT = {GL_DEPTH_COMPONENT32F, GL_RG32UI};
static const TargetFormat COLOR_FORMAT = {.color = GL_RGBA8};
static const TargetFormat SHADOW_FORMAT = {.depth = GL_DEPTH_COMPONENT32F};

static double farthest_depth(const Camera *camera, const Shape *shape)
{
    Box bounds = shape_bounds(shape);
    return vec3_distance(camera->eye, box_center(bounds)) + box_diagonal(bounds) + shape->swell;
}

// Gives a view room for the shape to grow without a change of its depths' scale.
static ShaderView with_room(const Painter *painter, const Shape *shape, const LightRig *rig, View view)
{
    view.far = 8 * (farthest_depth(&view.camera, shape) + rig->focus_radius);
    return shader_view_make(painter->cache.upload.space, shape, &view);
}

static bool bind_exactly(Target *target, TargetFormat format, int width, int height, Error *error)
{
    target_release_unless_size(target, width, height);
    return target_bind(target, format, width, height, error);
}

static double margin_px(const Redraw *redraw)
{
    return redraw->camera.view.hairline_px + 0.5;
}

static void find_covered(Redraw *redraw, const Shape *shape)
{
    tile_mask_set_all(&redraw->covered, shape->part_slots > MOST_COVERING_PARTS);
    for (uint32_t i = 0; i < shape->part_slots && tile_mask_share(&redraw->covered) < 1; i++) {
        const Part *part = &shape->parts[i];
        if (part_is_solid(shape, part))
            tile_mask_add_capsule(&redraw->covered, &redraw->rig.camera,
                                  capsule_grown(&part->capsule, part_swell(shape, part)), margin_px(redraw));
    }
}

bool redraw_start(Redraw *redraw, Painter *painter, const Shape *shape, const RenderSettings *settings, Box bounds,
                  Error *error)
{
    redraw->is_started = redraw->has_residual = redraw->is_marching = false;
    if (!shape_cache_update(&painter->cache, shape, settings->viewpoint, error))
        return false;
    shape_changes_find(&redraw->changes, shape);
    redraw->settings = *settings;
    redraw->bounds = bounds;
    LightRig rig = redraw->rig = light_rig_around(bounds, settings);

    View view = view_of_tile(rig.camera, (Tile){0, 0, settings->width, settings->height});
    view.hairline_px = hairline_radius_px(settings);
    view.detail_px = 2 * HAIRLINE_PX;
    redraw->camera = with_room(painter, shape, &rig, view);

    // The map covers the whole view, since a node may be dragged anywhere in it.
    double radius = max_of(rig.focus_radius, 0.55 * hypot(settings->width, settings->height) * rig.pixel_size);
    View sun = shadow_view_over(shape, &rig, rig.sun_direction, radius, SUN_TEXEL_PX, 2048);
    sun.detail_px = 3;
    sun.skip_blend = true;
    redraw->sun.view = with_room(painter, shape, &rig, sun);
    redraw->sun.spread = PENUMBRA_SPREAD;

    bool ok = tile_mask_reset(&redraw->moved, settings->width, settings->height) &&
              tile_mask_reset(&redraw->covered, settings->width, settings->height) &&
              tile_mask_reset(&redraw->shadowed, settings->width, settings->height) &&
              tile_mask_reset(&redraw->relit, settings->width, settings->height);
    for (int kind = 0; ok && kind < STALE_KINDS; kind++) {
        const Camera *camera = kind == STALE_SUN ? &sun.camera : &rig.camera;
        ok = tile_mask_reset(&redraw->stale[kind], camera->width, camera->height);
        tile_mask_set_all(&redraw->stale[kind], ok);
    }
    if (ok)
        find_covered(redraw, shape);
    int width = settings->width, height = settings->height, columns = redraw->moved.columns, rows = redraw->moved.rows;
    redraw->is_started = (ok || error_out_of_memory(error)) &&
                         bind_exactly(&redraw->surface, SURFACE_FORMAT, width, height, error) &&
                         bind_exactly(&redraw->sun.target, SHADOW_FORMAT, sun.camera.width, sun.camera.height, error) &&
                         bind_exactly(&redraw->residual, (TargetFormat){.color = GL_RG32UI}, width, height, error) &&
                         bind_exactly(&redraw->change, COLOR_FORMAT, columns, rows, error) &&
                         bind_exactly(&redraw->fade, COLOR_FORMAT, columns, rows, error) &&
                         bind_exactly(&redraw->quick, COLOR_FORMAT, width, height, error);
    return redraw->is_started;
}

void redraw_release(Redraw *redraw)
{
    target_release(&redraw->surface);
    target_release(&redraw->sun.target);
    target_release(&redraw->quick);
    target_release(&redraw->residual);
    target_release(&redraw->change);
    target_release(&redraw->fade);
    shape_changes_release(&redraw->changes);
    for (int kind = 0; kind < STALE_KINDS; kind++)
        free(redraw->stale[kind].marks);
    free(redraw->moved.marks);
    free(redraw->covered.marks);
    free(redraw->shadowed.marks);
    free(redraw->relit.marks);
}

static void mark_surface(Redraw *redraw, const Regions *regions)
{
    const View *view = &redraw->camera.view;
    for (size_t i = 0; i < regions->count; i++) {
        tile_mask_add_capsule(&redraw->stale[STALE_SURFACE], &view->camera, regions->items[i], margin_px(redraw));
        tile_mask_add_capsule(&redraw->moved, &view->camera, regions->items[i], view->hairline_px + FILTER_PX);
    }
}

bool redraw_follow(Redraw *redraw, Painter *painter, const Shape *shape, const Target *picture, Error *error)
{
    if (!redraw->has_residual && redraw_is_done(redraw) && !redraw_save_residual(redraw, painter, picture, error))
        return false;
    const View *view = &redraw->camera.view, *sun = &redraw->sun.view.view;
    const ShapeChanges *changes = &redraw->changes;
    shape_changes_find(&redraw->changes, shape);
    if (changes->everything || farthest_depth(&view->camera, shape) > 0.5 * view->far ||
        farthest_depth(&sun->camera, shape) > 0.5 * sun->far) {
        redraw->is_started = false;
        return true;
    }
    TileMask *stale = redraw->stale;
    TileMask *light = &stale[STALE_LIGHT];
    const Regions *reshaped = &changes->reshaped;
    mark_surface(redraw, reshaped);
    mark_surface(redraw, &changes->repainted);
    for (size_t i = 0; i < reshaped->count; i++)
        tile_mask_add_capsule(&stale[STALE_SUN], &sun->camera, reshaped->items[i], view_lod_proxy_px(sun) + 0.5);
    tile_mask_add_mask(&redraw->covered, &stale[STALE_SURFACE]);
    tile_mask_add_mask(light, &stale[STALE_SURFACE]);
    tile_mask_set_all(&redraw->shadowed, false);
    shadow_reach_mark(&redraw->shadowed, light,
                      &(ShadowReceivers){shape, &redraw->rig, sun->camera.pixel_size, margin_px(redraw)},
                      reshaped->items, reshaped->count);
    tile_mask_keep_within(&redraw->shadowed, &redraw->covered);
    tile_mask_add_mask(light, &redraw->shadowed);
    tile_mask_add_mask(&redraw->relit, light);
    tile_mask_add_grown(&stale[STALE_PICTURE], light, FADE_TILES);
    return true;
}

bool redraw_begin(Redraw *redraw, Painter *painter, const Shape *shape, Error *error)
{
    redraw->is_marching = false;
    return shape_cache_update(&painter->cache, shape, redraw->settings.viewpoint, error);
}

// Marches the next rectangle of the G-buffer or of the shadow map into the painter's own, and then copies it over.
static bool march_tiles(Redraw *redraw, Painter *painter, int kind, Error *error)
{
    bool is_sun = kind == STALE_SUN;
    Target *scratch = is_sun ? &painter->sun.target : &painter->surface;
    if (!redraw->is_marching) {
        redraw->is_marching = true;
        redraw->marched = tile_mask_first_cluster(&redraw->stale[kind]);
        View view = view_cropped(is_sun ? redraw->sun.view.view : redraw->camera.view, redraw->marched);
        if (!march_begin(&painter->pass, &painter->device, &painter->cache, &view, is_sun ? MARCH_DEPTH : MARCH_SURFACE,
                         scratch, error))
            return false;
        const TileMask *stale = &redraw->stale[kind];
        int corner = redraw->marched.y / MASK_TILE_PX * stale->columns + redraw->marched.x / MASK_TILE_PX;
        march_keep_to(&painter->pass, (WantedSquares){stale->marks + corner, stale->columns, MASK_TILE_PX});
        return true;
    }
    if (!march_continue(&painter->pass, &painter->device, &painter->cache, error))
        return false;
    if (!march_is_over(&painter->pass))
        return true;
    glDisable(GL_SCISSOR_TEST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, scratch->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (is_sun ? &redraw->sun.target : &redraw->surface)->framebuffer);
    // A march of another rectangle rounds otherwise, so the tiles that will not be lit again are left as they are.
    for (Tile to; (to = tile_mask_first_block_in(&redraw->stale[kind], redraw->marched)).width > 0;) {
        int x = to.x - redraw->marched.x, y = to.y - redraw->marched.y;
        glBlitFramebuffer(x, y, x + to.width, y + to.height, to.x, to.y, to.x + to.width, to.y + to.height,
                          GL_DEPTH_BUFFER_BIT | (is_sun ? 0 : GL_COLOR_BUFFER_BIT), GL_NEAREST);
        tile_mask_set(&redraw->stale[kind], to, false);
    }
    redraw->is_marching = false;
    return true;
}

// Runs the current program on a step's worth of the marked tiles, and unmarks them.
static void draw_tiles(Device *device, TileMask *mask, double pixel_cost)
{
    double cost = 0, budget = 2 * pacer_budget(&device->pacer);
    pacer_begin(&device->pacer);
    glEnable(GL_SCISSOR_TEST);
    for (Tile block; cost < budget && (block = tile_mask_first_block(mask, budget / pixel_cost)).width > 0;) {
        glScissor(block.x, block.y, block.width, block.height);
        device_draw_screen(device);
        tile_mask_set(mask, block, false);
        cost += pixel_cost * block.width * block.height;
    }
    glDisable(GL_SCISSOR_TEST);
    pacer_end(&device->pacer, cost);
}

static GLuint begin_screen(Device *device, const Target *target, ProgramKind kind, Error *error)
{
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, target->width, target->height);
    return screen_use_program(device, kind, 0, error);
}

static bool light_tiles(Redraw *redraw, Device *device, Error *error)
{
    GLuint program = begin_screen(device, &redraw->quick, PROGRAM_SOFT_LIGHT, error);
    if (!program)
        return false;
    screen_bind_light(program, &redraw->rig, &redraw->camera, &redraw->settings, (Tile){0});
    shadow_bind(&redraw->sun, &redraw->camera, program, "sun");
    uniform_texture("depths", redraw->surface.depth);
    uniform_texture("surfaces", redraw->surface.color);
    draw_tiles(device, &redraw->stale[STALE_LIGHT], SOFT_LIGHT_COST);
    return true;
}

static void fill(const Target *target, float value)
{
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glClearBufferfv(GL_COLOR, 0, (GLfloat[4]){value, value, value, value});
}

bool redraw_save_residual(Redraw *redraw, Painter *painter, const Target *picture, Error *error)
{
    if (!begin_screen(&painter->device, &redraw->residual, PROGRAM_RESIDUAL, error))
        return false;
    uniform_texture("picture", picture->color);
    uniform_texture("quick_picture", redraw->quick.color);
    uniform_texture("residuals", 0);
    tile_mask_add_mask(&redraw->moved, &redraw->stale[STALE_PICTURE]);
    tile_mask_set_all(&redraw->relit, false);
    redraw->is_bare = redraw->stale[STALE_PICTURE].marked > 0;
    if (!redraw->is_bare)
        device_draw_screen(&painter->device);
    fill(&redraw->change, redraw->is_bare);
    fill(&redraw->fade, redraw->is_bare);
    redraw->has_residual = true;
    return true;
}

// Runs the current program at the texels for a rectangle's tiles, and at `more` around them.
static void draw_texels(Device *device, Tile pixels, int more)
{
    glScissor(pixels.x / MASK_TILE_PX - more, pixels.y / MASK_TILE_PX - more,
              (pixels.width + MASK_TILE_PX - 1) / MASK_TILE_PX + 2 * more,
              (pixels.height + MASK_TILE_PX - 1) / MASK_TILE_PX + 2 * more);
    device_draw_screen(device);
}

static bool update_fade(Redraw *redraw, Device *device, Error *error)
{
    Tile all = tile_mask_bounds(&redraw->relit);
    if (!begin_screen(device, &redraw->change, PROGRAM_CHANGE, error))
        return false;
    uniform_texture("quick_picture", redraw->quick.color);
    uniform_texture("residuals", redraw->residual.color);
    glEnable(GL_SCISSOR_TEST);
    while (redraw->relit.marked > 0) {
        Tile cluster = tile_mask_first_cluster(&redraw->relit);
        draw_texels(device, cluster, 0);
        tile_mask_set(&redraw->relit, cluster, false);
    }
    if (!begin_screen(device, &redraw->fade, PROGRAM_FADE, error))
        return false;
    uniform_texture("picture", redraw->change.color);
    glEnable(GL_SCISSOR_TEST);
    draw_texels(device, all, FADE_TILES - 1);
    glDisable(GL_SCISSOR_TEST);
    return true;
}

static bool compose_tiles(Redraw *redraw, Painter *painter, const Target *picture, Error *error)
{
    if (!redraw->has_residual && !redraw_save_residual(redraw, painter, picture, error))
        return false;
    if (!redraw->is_bare && redraw->relit.marked > 0 && !update_fade(redraw, &painter->device, error))
        return false;
    GLuint program = begin_screen(&painter->device, picture, PROGRAM_COMPOSE, error);
    if (!program)
        return false;
    screen_filter_linearly(redraw->quick.color);
    screen_filter_linearly(redraw->fade.color);
    uniform_vec2(program, "place_from_px", 1.0 / (MASK_TILE_PX * redraw->fade.width),
                 1.0 / (MASK_TILE_PX * redraw->fade.height));
    uniform_texture("quick_picture", redraw->quick.color);
    uniform_texture("residuals", redraw->residual.color);
    TileMask *stale = &redraw->stale[STALE_PICTURE];
    draw_tiles(&painter->device, stale, COMPOSE_COST);
    // With no residual to keep, a new one makes the next edit cheaper.
    if (stale->marked == 0 && redraw->is_bare)
        redraw->has_residual = false;
    return true;
}

bool redraw_continue(Redraw *redraw, Painter *painter, Target *picture, Error *error)
{
    for (int kind = STALE_SURFACE; kind <= STALE_SUN; kind++)
        if (redraw->stale[kind].marked > 0)
            return march_tiles(redraw, painter, kind, error);
    if (redraw->stale[STALE_LIGHT].marked > 0)
        return light_tiles(redraw, &painter->device, error);
    return compose_tiles(redraw, painter, picture, error);
}

double redraw_work(const Redraw *redraw)
{
    return tile_mask_pixels(&redraw->stale[STALE_SURFACE]) + 0.25 * tile_mask_pixels(&redraw->stale[STALE_LIGHT]);
}
