// The pictures that are shown while the camera or the shape moves, and the resolution that keeps them quick.
#include "render/gl/frame/live_state.h"

#include "base/allocate.h"
#include "base/os/platform.h"

static const double QUICK_SECONDS = 0.017;  // leaves half of a 30 Hz frame for the panel and the window system
static const double GPU_SECONDS = 0.013;    // leaves a little of a 60 Hz frame
static const double SHARP_SECONDS = 0.04;   // that an edit may take before its resolution is lowered
static const double LONGEST_SECONDS = 0.06; // that input waits for a quick picture
static const double MOST_BACKLOG_SECONDS = 0.03;
static const double SMALL_EDIT_SHARE = 0.05; // of the picture; a lower resolution would save little

static const double LARGE_EDIT_SHARE = 0.4; // lit again; little of the picture is then worth keeping

// In a scene of many parts, a coarseness from 3 to 7 raises the LOD threshold instead of lowering the resolution.
static const double MOST_COARSENESS = 28, MOST_SHRINK = 16;

static void start_timing(LiveView *view)
{
    view->host_seconds = 0; // Uploading is not timed, since a coarser picture would not shorten it.
    view->cost_before = view->painter.device.pacer.total_cost;
    view->is_begun = true;
}

// What the phase has taken so far. A GPU works alongside the host, and may not have finished.
static double phase_seconds(const LiveView *view)
{
    const Pacer *pacer = &view->painter.device.pacer;
    return max_of(view->host_seconds, pacer->software ? 0 : (pacer->total_cost - view->cost_before) / pacer->speed);
}

static bool work_for(LiveView *view, bool redraws, double seconds, double backlog_s, Error *error)
{
    Painter *painter = &view->painter;
    Pacer *pacer = &painter->device.pacer;
    double start = platform_seconds(), prepared = painter->cache.fillet_seconds;
    int samples = painter->samples_done;
    bool ok = true;
    while (ok && (redraws ? !redraw_is_done(&view->redraw) : painter->samples_done == samples)) {
        if (pacer->software)
            pacer_wait(pacer, 0.4 * seconds);
        if (platform_seconds() - start >= seconds || pacer_queued_seconds(pacer) >= backlog_s + seconds)
            break;
        ok = redraws ? redraw_continue(&view->redraw, painter, &view->shown, error) : painter_continue(painter, error);
    }
    pacer_submit(pacer);
    if (pacer->software)
        pacer_wait(pacer, 0);
    view->host_seconds += platform_seconds() - start - (painter->cache.fillet_seconds - prepared);
    return ok;
}

bool live_paint(LiveView *view, double seconds, double backlog_s, Error *error)
{
    return work_for(view, false, seconds, backlog_s, error);
}

static bool is_small(const LiveView *view, double work)
{
    return work < SMALL_EDIT_SHARE * view->settings.width * view->settings.height;
}

static void learn_pace(LiveView *view)
{
    if (is_small(view, view->work))
        return;
    view->seconds_per_work[1] = view->seconds_per_work[0];
    view->seconds_per_work[0] = phase_seconds(view) / view->work;
}

bool live_redraw(LiveView *view, const Shape *shape, double seconds, double backlog_s, Error *error)
{
    if (!view->is_begun) {
        start_timing(view);
        view->work = redraw_work(&view->redraw);
        if (!redraw_begin(&view->redraw, &view->painter, shape, error))
            return false;
    }
    if (!work_for(view, true, seconds, backlog_s, error))
        return false;
    if (redraw_is_done(&view->redraw)) {
        learn_pace(view);
        view->edits_abandoned = 0;
    }
    return true;
}

static Coarseness *coarseness_of(LiveView *view)
{
    return view->phase == LIVE_PHASE_QUICK ? &view->of_view : &view->of_edit;
}

// One slow frame may only be a hiccup, such as the driver's first use of a shader, so it takes two to coarsen. With
// many parts a frame can take seconds, and one such is enough.
static void adjust_coarseness(LiveView *view)
{
    Coarseness *coarseness = coarseness_of(view);
    double goal = view->painter.device.pacer.software ? QUICK_SECONDS : GPU_SECONDS;
    goal *= clamp(coarseness->value / 3, 1, view->has_many_parts ? 3 : 1.2); // Trade frame rate for detail.
    double ratio = phase_seconds(view) / goal;
    bool slow = ratio > 1.1;
    if (view->has_many_parts && ratio > 16)
        coarseness->value = min_of(coarseness->value * 4, MOST_COARSENESS);
    else if ((slow && coarseness->was_slow) || ratio < 0.75)
        coarseness->value = clamp(coarseness->value * clamp(pow(ratio, 0.4), 0.85, 2), 1, MOST_COARSENESS);
    coarseness->was_slow = slow;
}

void live_abandon(LiveView *view)
{
    if (view->is_begun && view->phase < LIVE_PHASE_EDIT)
        adjust_coarseness(view);
    view->edits_abandoned +=
        view->is_begun && (view->phase == LIVE_PHASE_EDIT || view->phase == LIVE_PHASE_COARSE_EDIT);
}

void live_start_edit(LiveView *view)
{
    double work = redraw_work(&view->redraw),
           seconds = work * min_of(view->seconds_per_work[0], view->seconds_per_work[1]);
    // Even a few tiles can be too slow to finish between two moves, if thousands of clusters reach them.
    bool is_slow =
        is_small(view, work) ? view->edits_abandoned >= 3 : seconds > SHARP_SECONDS || view->edits_abandoned >= 2;
    // Occlusion reaches far from a large thing, and would stay behind as a stain.
    bool is_large = tile_mask_share(&view->redraw.stale[STALE_LIGHT]) > LARGE_EDIT_SHARE;
    if (is_large)
        redraw_drop_residual(&view->redraw);
    if (is_large && is_slow)
        view->redraw.is_started = false;
    live_enter(view, !is_slow ? LIVE_PHASE_EDIT : is_large ? LIVE_PHASE_QUICK : LIVE_PHASE_COARSE_EDIT);
}

// The pixels of one picture that cover a rectangle of another, with one to spare for the filters.
static Tile shrunk(Tile tile, const RenderSettings *from, const RenderSettings *to)
{
    double across = (double)to->width / from->width, up = (double)to->height / from->height;
    Tile small = {.x = (int)max_of(tile.x * across - 1, 0), .y = (int)max_of(tile.y * up - 1, 0)};
    small.width = (int)min_of((tile.x + tile.width) * across + 2, to->width) - small.x;
    small.height = (int)min_of((tile.y + tile.height) * up + 2, to->height) - small.y;
    return small;
}

RenderSettings live_settings_at(const LiveView *view, int height)
{
    RenderSettings small = view->settings;
    small.height = height;
    small.width = (int)max_of(1, round((double)view->settings.width * height / view->settings.height));
    small.line_width_px = max_of(2 * HAIRLINE_PX, small.line_width_px * height / view->settings.height);
    return small;
}

static bool begin_quick(LiveView *view, const Shape *shape, Error *error)
{
    double coarseness = coarseness_of(view)->value;
    double scale =
        1 / (view->has_many_parts && coarseness > 3 ? 3 * max_of(1, coarseness / 7) : min_of(coarseness, MOST_SHRINK));
    RenderSettings small = live_settings_at(view, (int)ceil(view->settings.height * scale));
    PaintJob job = {.tile = {0, 0, small.width, small.height},
                    .detail_px = clamp(view->has_many_parts ? 1.5 * (coarseness - 2) : 0, 2 * HAIRLINE_PX, 7.5),
                    .picture = &view->next,
                    .rig_bounds = &view->rig_bounds,
                    .is_local = view->phase == LIVE_PHASE_COARSE_EDIT};
    if (job.is_local)
        job.tile = shrunk(tile_mask_bounds(&view->redraw.stale[STALE_PICTURE]), &view->settings, &small);
    target_release_unless_size(&view->next, job.tile.width, job.tile.height);
    start_timing(view);
    return painter_begin(&view->painter, shape, &small, job, error);
}

// Leaves the quick picture in `smoothed`. Near full size its steps are small, and on the CPU filtering them is dear.
static bool smooth_edges(LiveView *view, Error *error)
{
    Device *device = &view->painter.device;
    Tile tile = view->painter.job.tile;
    if (view->settings.heat_map ||
        (device->pacer.software && view->painter.settings.height > 0.6 * view->settings.height)) {
        target_swap(&view->next, &view->smoothed);
        return true;
    }
    double start = platform_seconds();
    target_release_unless_size(&view->smoothed, tile.width, tile.height);
    if (!target_bind(&view->smoothed, (TargetFormat){.color = GL_RGBA8}, tile.width, tile.height, error) ||
        !screen_use_program(device, PROGRAM_SMOOTH, 0, error))
        return false;
    screen_filter_linearly(view->next.color);
    device_draw_screen(device);
    if (device->pacer.software)
        glFinish();
    view->host_seconds += platform_seconds() - start;
    return true;
}

// A texel for each tile, which rises from 0 to 1 across the stale tiles' margin, where nothing has changed. It is 0
// when out of memory.
static GLuint create_inlay_shares(const TileMask *stale)
{
    uint32_t *texels = allocate_zeroed((size_t)stale->columns * (size_t)stale->rows, sizeof *texels);
    if (!texels)
        return 0;
    for (int i = 0; i < stale->columns * stale->rows; i++) {
        int depth = tile_mask_depth_at(stale, i % stale->columns, i / stale->columns, FADE_TILES);
        texels[i] = 0x01010101U * (uint32_t)(255 * max_of(depth - 1, 0) / (FADE_TILES - 1));
    }
    GLuint texture = texture_create(GL_RGBA8, stale->columns, stale->rows);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, stale->columns, stale->rows, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    free(texels);
    return texture;
}

// Stretches a local quick picture over the stale tiles, which stay stale.
static bool show_coarse_edit(LiveView *view, Error *error)
{
    const RenderSettings *full = &view->settings, *small = &view->painter.settings;
    if (!tile_mask_reset(&view->blocks, full->width, full->height))
        return error_out_of_memory(error);
    tile_mask_add_mask(&view->blocks, &view->redraw.stale[STALE_PICTURE]);
    Tile tile = view->painter.job.tile;
    double across = (double)full->width / small->width, up = (double)full->height / small->height;
    int left = (int)lround(tile.x * across), bottom = (int)lround(tile.y * up);
    glBindFramebuffer(GL_FRAMEBUFFER, view->shown.framebuffer);
    glViewport(left, bottom, (int)lround((tile.x + tile.width) * across) - left,
               (int)lround((tile.y + tile.height) * up) - bottom);
    GLuint program = screen_use_program(&view->painter.device, PROGRAM_INLAY, 0, error);
    if (!program)
        return false;
    GLuint shares = create_inlay_shares(&view->blocks);
    if (!shares)
        return error_out_of_memory(error);
    screen_filter_linearly(view->smoothed.color);
    uniform_texture("quick_picture", view->smoothed.color);
    screen_filter_linearly(shares);
    uniform_vec2(program, "shares_from_px", 1.0 / (MASK_TILE_PX * view->blocks.columns),
                 1.0 / (MASK_TILE_PX * view->blocks.rows));
    glBindVertexArray(view->painter.device.vertex_array);
    glEnable(GL_SCISSOR_TEST);
    while (view->blocks.marked > 0) {
        Tile block = tile_mask_first_block(&view->blocks, INFINITY);
        glScissor(block.x, block.y, block.width, block.height);
        glDrawArrays(GL_TRIANGLES, 0, 6);
        tile_mask_set(&view->blocks, block, false);
    }
    glDisable(GL_SCISSOR_TEST);
    glDeleteTextures(1, &shares);
    return true;
}

// An edit gets longer each time that input overtakes it, so that even a slow machine finishes some.
static double step_seconds(const LiveView *view)
{
    return LONGEST_SECONDS * (view->phase == LIVE_PHASE_QUICK ? 1 : min_of(1 + view->edits_abandoned, 4));
}

static bool continue_quick(LiveView *view, const Shape *shape, double backlog_s, bool *changed, Error *error)
{
    Painter *painter = &view->painter;
    if ((!view->is_begun && !begin_quick(view, shape, error)) ||
        !live_paint(view, step_seconds(view), backlog_s, error))
        return false;
    if (!painter_is_done(painter)) {
        double *coarseness = &coarseness_of(view)->value;
        if (phase_seconds(view) > 8 * LONGEST_SECONDS && painter_progress(painter) < 0.5 &&
            *coarseness < MOST_COARSENESS) {
            *coarseness = min_of(2 * *coarseness, MOST_COARSENESS);
            view->is_begun = false;
        }
        return true;
    }
    if (!smooth_edges(view, error))
        return false;
    adjust_coarseness(view);
    *changed = true;
    if (view->phase == LIVE_PHASE_COARSE_EDIT)
        return show_coarse_edit(view, error);
    target_swap(&view->shown, &view->smoothed);
    view->has_picture = true;
    view->shown_at = platform_seconds();
    view->samples_shown = 0;
    return true;
}

bool live_continue_moving(LiveView *view, const Shape *shape, bool *changed, Error *error)
{
    // Wait for the device to catch up. Otherwise new input would abandon every picture before it was finished.
    double backlog_s = view->is_begun ? 0 : pacer_queued_seconds(&view->painter.device.pacer);
    if (backlog_s > MOST_BACKLOG_SECONDS)
        return true;
    bool is_sharp = view->phase == LIVE_PHASE_EDIT;
    if (is_sharp ? !live_redraw(view, shape, step_seconds(view), backlog_s, error)
                 : !continue_quick(view, shape, backlog_s, changed, error))
        return false;
    *changed = *changed || (is_sharp && redraw_is_done(&view->redraw));
    if (*changed)
        live_enter(view, is_sharp ? LIVE_PHASE_REFINE_MOVED : LIVE_PHASE_SHARPEN);
    return true;
}
