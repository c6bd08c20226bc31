#include "render/gl/frame/live_view.h"

#include "base/allocate.h"
#include "base/os/platform.h"
#include "render/gl/device/gl_context.h"
#include "render/gl/frame/painter.h"

static const double QUICK_SECONDS = 0.017;  // leaves half of a 30 Hz frame for the panel and the window system
static const double GPU_SECONDS = 0.013;    // leaves a little of a 60 Hz frame
static const double LONGEST_SECONDS = 0.06; // that input waits for a quick picture,
static const double REFINE_SECONDS = 0.012; // and for refinement
static const double MOST_BACKLOG_SECONDS = 0.03, POLL_SECONDS = 0.002;

// Coarseness divides a quick picture's resolution. In a scene of many parts, the range from 3 to 7 raises the LOD
// threshold instead.
static const double MOST_COARSENESS = 28, MOST_SHRINK = 16;
enum { MANY_PARTS = 5000 };

struct LiveView {
    Painter painter;
    Target shown, next; // the picture to present, and the quick one that is being drawn
    bool has_picture;
    double shown_at; // when a refinement was last shown
    int samples_shown;

    // What the painter is working on.
    RenderSettings settings;
    uint64_t serial, revision;
    bool is_quick, is_begun;
    double host_seconds, cost_before; // of the quick picture so far; and the pacer's total when it began

    double coarseness;
    bool was_slow, has_many_parts;
};

LiveView *live_view_create(RendererKind kind, TunedFor tuned_for, Error *error)
{
    LiveView *view = allocate_zeroed(1, sizeof *view);
    if (!view) {
        error_write(error, "out of memory");
        return NULL;
    }
    painter_init(&view->painter, kind == RENDERER_PLAIN, (RenderLimits){.tuned_for = tuned_for});
    view->coarseness = 1;
    if (!live_view_load_shaders(view, NULL, error)) {
        live_view_destroy(view);
        return NULL;
    }
    return view;
}

void live_view_destroy(LiveView *view)
{
    if (!view)
        return;
    painter_release(&view->painter);
    target_release(&view->shown);
    target_release(&view->next);
    free(view);
}

bool live_view_load_shaders(LiveView *view, const char *folder, Error *error)
{
    if (!programs_load(&view->painter.device.programs, view->painter.cache.plain, folder, error))
        return false;
    view->serial = 0;
    return true;
}

static bool same_settings(const RenderSettings *a, const RenderSettings *b)
{
    return vec3_equal(a->viewpoint.eye, b->viewpoint.eye) && vec3_equal(a->viewpoint.target, b->viewpoint.target) &&
           a->viewpoint.fov_degrees == b->viewpoint.fov_degrees &&
           a->viewpoint.orthographic == b->viewpoint.orthographic && a->viewpoint.z_up == b->viewpoint.z_up &&
           a->width == b->width && a->height == b->height && a->background == b->background &&
           a->background_color == b->background_color && a->hide_ground == b->hide_ground &&
           a->line_width_px == b->line_width_px && a->heat_map == b->heat_map && a->slice.shown == b->slice.shown &&
           a->slice.axis == b->slice.axis && a->slice.position == b->slice.position;
}

// What the quick picture has taken so far. A GPU works alongside the host, and may not have finished.
static double quick_seconds(const LiveView *view)
{
    const Pacer *pacer = &view->painter.device.pacer;
    return max_of(view->host_seconds, pacer->software ? 0 : (pacer->total_cost - view->cost_before) / pacer->speed);
}

// One slow frame may only be a hiccup, such as the driver's first use of a shader, so it takes two to coarsen.
static void adjust_coarseness(LiveView *view)
{
    double goal = view->painter.device.pacer.software ? QUICK_SECONDS : GPU_SECONDS;
    double ratio = quick_seconds(view) / (goal * clamp(view->coarseness / 3, 1,
                                                       view->has_many_parts ? 3 : 1.2)); // Trade frame rate for detail.
    bool slow = ratio > 1.1;
    if ((slow && view->was_slow) || ratio < 0.75)
        view->coarseness = clamp(view->coarseness * clamp(pow(ratio, 0.4), 0.85, 2), 1, MOST_COARSENESS);
    view->was_slow = slow;
}

static bool begin_quick(LiveView *view, const Shape *shape, Error *error)
{
    double coarseness = view->coarseness;
    double scale =
        1 / (view->has_many_parts && coarseness > 3 ? 3 * max_of(1, coarseness / 7) : min_of(coarseness, MOST_SHRINK));
    RenderSettings small = view->settings;
    small.height = (int)ceil(small.height * scale);
    small.width = (int)max_of(1, round((double)view->settings.width * small.height / view->settings.height));
    small.line_width_px = max_of(2 * HAIRLINE_PX, small.line_width_px * scale);
    // Stretching part of a larger picture would smear in what lies beside it.
    if (view->next.width != small.width || view->next.height != small.height)
        target_release(&view->next);
    PaintJob job = {{0, 0, small.width, small.height},
                    0,
                    clamp(view->has_many_parts ? 1.5 * (coarseness - 2) : 0, 2 * HAIRLINE_PX, 7.5),
                    &view->next};
    view->host_seconds = 0; // Uploading is not timed, since a coarser picture would not shorten it.
    view->cost_before = view->painter.device.pacer.total_cost;
    view->is_begun = true;
    return painter_begin(&view->painter, shape, &small, job, error);
}

// Paints until `seconds` have passed, the device has that much work queued beyond `backlog_s`, or a sample ends.
static bool paint_for(LiveView *view, double seconds, double backlog_s, Error *error)
{
    Painter *painter = &view->painter;
    Pacer *pacer = &painter->device.pacer;
    double start = platform_seconds(), prepared = painter->cache.fillet_seconds;
    bool ok = true;
    for (int samples = painter->samples_done; ok && painter->samples_done == samples;) {
        if (pacer->software)
            pacer_wait(pacer, 0.4 * seconds);
        if (platform_seconds() - start >= seconds || pacer_queued_seconds(pacer) >= backlog_s + seconds)
            break;
        ok = painter_continue(painter, error);
    }
    pacer_submit(pacer);
    if (pacer->software)
        pacer_wait(pacer, 0);
    view->host_seconds += platform_seconds() - start - (painter->cache.fillet_seconds - prepared);
    return ok;
}

static bool continue_quick(LiveView *view, const Shape *shape, bool *changed, Error *error)
{
    Painter *painter = &view->painter;
    // Wait for the device to catch up. Otherwise new input would abandon every picture before it was finished.
    double backlog_s = view->is_begun ? 0 : pacer_queued_seconds(&painter->device.pacer);
    if (backlog_s > MOST_BACKLOG_SECONDS)
        return true;
    if ((!view->is_begun && !begin_quick(view, shape, error)) || !paint_for(view, LONGEST_SECONDS, backlog_s, error))
        return false;
    if (!painter_is_done(painter)) {
        if (quick_seconds(view) > 8 * LONGEST_SECONDS && painter_progress(painter) < 0.5 &&
            view->coarseness < MOST_COARSENESS) {
            view->coarseness = min_of(2 * view->coarseness, MOST_COARSENESS);
            view->is_begun = false;
        }
        return true;
    }
    adjust_coarseness(view);
    Target old = view->shown;
    view->shown = view->next;
    view->next = old;
    view->has_picture = *changed = true;
    view->is_quick = view->is_begun = false;
    view->shown_at = platform_seconds();
    view->samples_shown = 0;
    return true;
}

// Covers the viewport with the picture that is shown.
static void stretch_picture(LiveView *view)
{
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    programs_use(&view->painter.device.programs, PROGRAM_STRETCH, 0, NULL); // It was compiled with the rest.
    uniform_texture("picture", view->shown.color);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glBindVertexArray(view->painter.device.vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 6);
}

// Brings the quick picture to the full size, for the refined one to fade in over.
static bool enlarge_picture(LiveView *view, Error *error)
{
    Target large = {0};
    if (view->shown.width == view->settings.width && view->shown.height == view->settings.height)
        return true;
    if (!target_bind(&large, (TargetFormat){.color = GL_RGBA8}, view->settings.width, view->settings.height, error))
        return false;
    stretch_picture(view);
    target_release(&view->shown);
    view->shown = large;
    return true;
}

// The first few samples are noisy, so they fade in. Later ones change little, and are shown seldom.
static bool refine(LiveView *view, const Shape *shape, bool *changed, Error *error)
{
    Painter *painter = &view->painter;
    if (!view->is_begun) {
        int count = painter->cache.plain ? PLAIN_DEFAULT_SAMPLES : RENDER_DEFAULT_SAMPLES;
        PaintJob job = {{0, 0, view->settings.width, view->settings.height}, count, 0, &view->shown};
        view->is_begun = true;
        if ((view->settings.heat_map && !enlarge_picture(view, error)) ||
            !painter_begin(painter, shape, &view->settings, job, error))
            return false;
    }
    int samples = painter->samples_done;
    if (!painter_is_done(painter) && !paint_for(view, REFINE_SECONDS, 0, error))
        return false;
    bool due = platform_seconds() - view->shown_at > 0.03 && 4 * painter->samples_done > 5 * view->samples_shown;
    if (painter->samples_done == samples || !(due || painter_is_done(painter)))
        return true;
    *changed = true;
    view->shown_at = platform_seconds();
    view->samples_shown = painter->samples_done;
    double opacity = painter_is_done(painter) || painter->cache.plain ? 1 : min_of(1, painter->samples_done / 10.0);
    return enlarge_picture(view, error) && painter_finish(painter, opacity, error);
}

static void start_again(LiveView *view, const Shape *shape, const RenderSettings *settings)
{
    if (view->is_quick && view->is_begun) // The last was too slow to be finished.
        adjust_coarseness(view);
    if (view->serial != shape->serial && device_is_software(&view->painter.device)) // A first guess, for llvmpipe.
        view->coarseness = view->painter.cache.plain ? 8 : clamp(cbrt(shape->part_slots / 2000.0), 1.25, 7);
    view->has_many_parts = shape->part_slots > MANY_PARTS;
    view->settings = *settings;
    view->serial = shape->serial;
    view->revision = shape_revision(shape);
    view->is_quick = true;
    view->is_begun = false;
}

LiveStep live_view_step(LiveView *view, const Shape *shape, const RenderSettings *settings, Error *error)
{
    Painter *painter = &view->painter;
    if (view->serial != shape->serial || view->revision != shape_revision(shape) ||
        !same_settings(&view->settings, settings))
        start_again(view, shape, settings);
    LiveStep step = {0};
    bool ok = (view->is_quick ? continue_quick : refine)(view, shape, &step.changed, error);
    if (!ok || !gl_check(error)) {
        view->serial = 0;
        view->has_picture = false; // An old picture would be a wrong one.
        return (LiveStep){.state = LIVE_FAILED, .changed = true};
    }
    step.state = view->is_quick                               ? LIVE_PREPARING
                 : view->is_begun && painter_is_done(painter) ? LIVE_FINISHED
                                                              : LIVE_REFINING;
    step.progress = view->is_begun ? painter_progress(painter) : 0;
    step.wait_s = pacer_queued_seconds(&painter->device.pacer) >= REFINE_SECONDS ? POLL_SECONDS : 0;
    return step;
}

bool live_view_read(LiveView *view, Image *image, Error *error)
{
    if (!view->has_picture)
        return error_set(error, "there is no picture");
    *image = (Image){view->shown.width, view->shown.height, NULL};
    glBindFramebuffer(GL_FRAMEBUFFER, view->shown.framebuffer);
    return gl_read_image(image, error);
}

void live_view_present(LiveView *view)
{
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, view->settings.width, view->settings.height);
    if (view->has_picture) {
        stretch_picture(view);
    } else {
        glClearColor(0.15F, 0.17F, 0.2F, 1);
        glClear(GL_COLOR_BUFFER_BIT);
    }
}
