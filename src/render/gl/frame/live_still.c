// What becomes of the picture once all is still: it is sharpened, refined where an edit moved the surface, and then
// refined all over.
#include "render/gl/frame/live_state.h"

#include "base/os/platform.h"

static const double REFINE_SECONDS = 0.012; // that input waits
static const double SHOW_SECONDS = 0.03;    // between refinements that are shown
enum {
    FADE_IN_SAMPLES = 10,
    FADE_STEPS = 8,
};

// Brings the quick picture to the full size, for better ones to be drawn over.
static bool enlarge_picture(LiveView *view, Error *error)
{
    Target large = {0};
    if (view->shown.width == view->settings.width && view->shown.height == view->settings.height)
        return true;
    if (!screen_use_program(&view->painter.device, PROGRAM_STRETCH, 0, error) ||
        !target_bind(&large, (TargetFormat){.color = GL_RGBA8}, view->settings.width, view->settings.height, error))
        return false;
    live_stretch(view, &view->shown);
    target_release(&view->shown);
    view->shown = large;
    return true;
}

static bool sharpen(LiveView *view, const Shape *shape, bool *changed, Error *error)
{
    Redraw *redraw = &view->redraw;
    if (!redraw_suits(&view->painter, &view->settings)) {
        live_enter(view, LIVE_PHASE_REFINE);
        return true;
    }
    if (!redraw->is_started && !(enlarge_picture(view, error) &&
                                 redraw_start(redraw, &view->painter, shape, &view->settings, view->rig_bounds, error)))
        return false;
    if (!live_redraw(view, shape, REFINE_SECONDS, 0, error))
        return false;
    if ((*changed = redraw_is_done(redraw)))
        live_enter(view, LIVE_PHASE_REFINE_MOVED);
    return true;
}

static Tile with_feather(const RenderSettings *settings, Tile tile)
{
    Tile grown = {.x = (int)max_of(tile.x - PAINT_FEATHER_PX, 0), .y = (int)max_of(tile.y - PAINT_FEATHER_PX, 0)};
    grown.width = (int)min_of(tile.x + tile.width + PAINT_FEATHER_PX, settings->width) - grown.x;
    grown.height = (int)min_of(tile.y + tile.height + PAINT_FEATHER_PX, settings->height) - grown.y;
    return grown;
}

static bool show_moved(LiveView *view, double opacity, Error *error)
{
    if (!tile_mask_reset(&view->blocks, view->settings.width, view->settings.height))
        return error_out_of_memory(error);
    tile_mask_add_mask(&view->blocks, &view->redraw.moved);
    view->redraw.has_residual = false;
    while (view->blocks.marked > 0) {
        Tile cluster = tile_mask_first_cluster(&view->blocks);
        tile_mask_set(&view->blocks, cluster, false);
        if (!painter_finish(&view->painter, opacity, with_feather(&view->settings, cluster), error))
            return false;
    }
    return true;
}

static bool refine_moved(LiveView *view, const Shape *shape, bool *changed, Error *error)
{
    Painter *painter = &view->painter;
    TileMask *moved = &view->redraw.moved;
    if (!view->is_begun) {
        // With most of the picture to refine anyway, show the whole one's samples as they come.
        if (view->samples_shown < FADE_IN_SAMPLES || tile_mask_share(moved) > 0.5) {
            view->samples_shown = 0;
            live_enter(view, LIVE_PHASE_REFINE);
            return true;
        }
        if (moved->marked == 0) {
            live_enter(view, LIVE_PHASE_HELD);
            return true;
        }
        PaintJob job = {with_feather(&view->settings, tile_mask_bounds(moved)), LIVE_PRESENTABLE_SAMPLES,
                        .picture = &view->shown, .rig_bounds = &view->rig_bounds, .is_local = true};
        view->is_begun = true;
        view->local_samples_shown = FADE_IN_SAMPLES - 4;
        if (!painter_begin(painter, shape, &view->settings, job, error))
            return false;
    }
    if (!live_paint(view, REFINE_SECONDS, 0, error))
        return false;
    bool is_done = painter_is_done(painter);
    if (!is_done && painter->samples_done < view->local_samples_shown + 4)
        return true;
    *changed = true;
    view->local_samples_shown = painter->samples_done;
    if (!show_moved(view, is_done ? 1 : 0.4, error))
        return false;
    if (is_done) {
        tile_mask_set_all(moved, false);
        live_enter(view, LIVE_PHASE_HELD);
    }
    return true;
}

static bool show_whole(LiveView *view, double opacity, Error *error)
{
    view->redraw.has_residual = false;
    tile_mask_set_all(&view->redraw.moved, false);
    return enlarge_picture(view, error) && painter_finish(&view->painter, opacity, view->painter.job.tile, error);
}

// The first few samples are noisy, so they fade in. Later ones change little, and are shown seldom. None is shown until
// there are more than the picture has already.
static bool refine(LiveView *view, const Shape *shape, bool *changed, Error *error)
{
    Painter *painter = &view->painter;
    if (!view->is_begun) {
        view->rig_bounds = view->in_gesture ? view->rig_bounds : live_bounds(view, shape);
        PaintJob job = {{0, 0, view->settings.width, view->settings.height},
                        painter->cache.plain ? PLAIN_DEFAULT_SAMPLES : RENDER_DEFAULT_SAMPLES,
                        .picture = &view->shown,
                        .rig_bounds = &view->rig_bounds};
        view->is_begun = true;
        if ((view->settings.heat_map && !enlarge_picture(view, error)) ||
            !painter_begin(painter, shape, &view->settings, job, error))
            return false;
    }
    int samples = painter->samples_done;
    if (!live_paint(view, REFINE_SECONDS, 0, error))
        return false;
    if (painter_is_done(painter)) {
        view->fade_steps_left = view->samples_shown == RENDER_DEFAULT_SAMPLES ? FADE_STEPS : 1;
        view->phase = LIVE_PHASE_FADE;
        return true;
    }
    if (painter->samples_done == samples || platform_seconds() - view->shown_at < SHOW_SECONDS ||
        4 * painter->samples_done <= 5 * view->samples_shown)
        return true;
    *changed = true;
    view->shown_at = platform_seconds();
    view->samples_shown = painter->samples_done;
    return show_whole(view, painter->cache.plain ? 1 : min_of(1, (double)painter->samples_done / FADE_IN_SAMPLES),
                      error);
}

static bool fade(LiveView *view, bool *changed, Error *error)
{
    *changed = true;
    view->samples_shown = view->painter.samples_done;
    if (!show_whole(view, 1.0 / view->fade_steps_left, error))
        return false;
    if (--view->fade_steps_left > 0)
        return true;
    live_enter(view, LIVE_PHASE_FINISHED);
    if (!view->redraw.is_started)
        return true;
    target_release(&view->next);
    target_release(&view->smoothed);
    return redraw_save_residual(&view->redraw, &view->painter, &view->shown, error); // for the next edit
}

// Whether the redraw's tiles would stand out in a picture whose light rig is arranged around `bounds`.
static bool rig_has_moved(const LiveView *view, Box bounds)
{
    LightRig old = view->redraw.rig, rig = light_rig_around(bounds, &view->settings);
    return old.has_ground != rig.has_ground ||
           (rig.has_ground && fabs(old.ground_height - rig.ground_height) > 0.5 * rig.pixel_size) ||
           vec3_distance(old.focus, rig.focus) + fabs(old.focus_radius - rig.focus_radius) > 0.05 * rig.focus_radius;
}

bool live_continue_still(LiveView *view, const Shape *shape, bool *changed, Error *error)
{
    Box bounds = live_bounds(view, shape);
    bool rig_is_held = !vec3_equal(bounds.low, view->rig_bounds.low) || !vec3_equal(bounds.high, view->rig_bounds.high);
    if (!view->in_gesture && view->redraw.is_started && rig_has_moved(view, bounds)) {
        // The next edit may come before a refined picture does, and must find the ground where that will have it.
        view->rig_bounds = bounds;
        view->redraw.is_started = false;
        view->samples_shown = 0;
        live_enter(view, LIVE_PHASE_SHARPEN);
    }
    if (!view->in_gesture && (view->phase == LIVE_PHASE_HELD || (view->phase >= LIVE_PHASE_REFINE && rig_is_held)))
        live_enter(view, LIVE_PHASE_REFINE);
    switch (view->phase) {
    case LIVE_PHASE_SHARPEN:
        return sharpen(view, shape, changed, error);
    case LIVE_PHASE_REFINE_MOVED:
        return refine_moved(view, shape, changed, error);
    case LIVE_PHASE_REFINE:
        return refine(view, shape, changed, error);
    case LIVE_PHASE_FADE:
        return fade(view, changed, error);
    default:
        return true;
    }
}
