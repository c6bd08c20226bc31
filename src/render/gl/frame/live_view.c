#include "render/gl/frame/live_view.h"

#include "base/allocate.h"
#include "render/gl/device/gl_context.h"
#include "render/gl/frame/live_state.h"

static const double BUSY_SECONDS = 0.012, POLL_SECONDS = 0.002; // of work queued on the device, and the wait for it
static const double FADE_STEP_SECONDS = 0.03;
enum { MANY_PARTS = 5000 };

LiveView *live_view_create(RendererKind kind, TunedFor tuned_for, Error *error)
{
    LiveView *view = allocate_zeroed(1, sizeof *view);
    if (!view) {
        error_write(error, "out of memory");
        return NULL;
    }
    painter_init(&view->painter, kind == RENDERER_PLAIN, (RenderLimits){.tuned_for = tuned_for});
    view->of_view.value = view->of_edit.value = 1;
    view->stage = box_empty();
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
    live_close_flipbook(view);
    painter_release(&view->painter);
    target_release(&view->shown);
    target_release(&view->next);
    target_release(&view->smoothed);
    glDeleteTextures(1, &view->underlay_texture);
    redraw_release(&view->redraw);
    free(view->blocks.marks);
    free(view);
}

bool live_view_load_shaders(LiveView *view, const char *folder, Error *error)
{
    if (!painter_load_shaders(&view->painter, folder, error))
        return false;
    view->serial = 0;
    return true;
}

bool live_view_is_timed(const LiveView *view)
{
    return view->painter.device.programs.is_timed;
}

static bool same_settings(const RenderSettings *a, const RenderSettings *b)
{
    return vec3_equal(a->viewpoint.eye, b->viewpoint.eye) && vec3_equal(a->viewpoint.target, b->viewpoint.target) &&
           a->viewpoint.fov_degrees == b->viewpoint.fov_degrees &&
           a->viewpoint.orthographic == b->viewpoint.orthographic && a->viewpoint.z_up == b->viewpoint.z_up &&
           a->width == b->width && a->height == b->height && a->background == b->background &&
           a->background_color == b->background_color && a->hide_ground == b->hide_ground &&
           a->ground_shadow == b->ground_shadow && a->sun.is_placed == b->sun.is_placed &&
           a->sun.heading.yaw == b->sun.heading.yaw && a->sun.heading.pitch == b->sun.heading.pitch &&
           a->line_width_px == b->line_width_px && a->heat_map == b->heat_map && a->slice.shown == b->slice.shown &&
           a->slice.axis == b->slice.axis && a->slice.position == b->slice.position && a->seconds == b->seconds;
}

void live_view_set_gesture(LiveView *view, bool in_gesture)
{
    view->in_gesture = in_gesture;
}

void live_view_set_stage(LiveView *view, const Box *stage)
{
    Box box = stage ? *stage : box_empty();
    if (!vec3_equal(box.low, view->stage.low) || !vec3_equal(box.high, view->stage.high))
        view->serial = 0;
    view->stage = box;
}

void live_view_set_clip(LiveView *view, LiveClip clip)
{
    view->clip = clip;
}

void live_stretch(LiveView *view, const Target *picture)
{
    screen_filter_linearly(picture->color);
    glBindVertexArray(view->painter.device.vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 6);
}

static void start_again(LiveView *view, const Shape *shape, const RenderSettings *settings)
{
    const Device *device = &view->painter.device;
    if (view->serial != shape->serial && device->limits.culls_on_host) { // A first guess, for llvmpipe or SwiftShader.
        double least = device_is_software(device) ? 1.25 : 4;
        view->of_view.value = view->painter.cache.plain ? 8 : clamp(cbrt(shape->part_slots / 2000.0), least, 7);
        view->of_edit.value = max_of(view->of_view.value, 2);
    }
    if (view->serial != shape->serial || !view->in_gesture)
        view->rig_bounds = live_bounds(view, shape);
    view->settings = *settings;
    view->painter.device.programs.seconds = settings->seconds;
    view->serial = shape->serial;
    view->redraw.is_started = false;
    live_enter(view, LIVE_PHASE_QUICK);
}

static bool follow_changes(LiveView *view, const Shape *shape, const RenderSettings *settings, Error *error)
{
    Redraw *redraw = &view->redraw;
    bool is_edit = view->serial == shape->serial && same_settings(&view->settings, settings);
    if (!is_edit || !live_flipbook_is_current(view, shape))
        live_close_flipbook(view);
    if (is_edit && (view->revision == shape_revision(shape) || view->flipbook.is_playing))
        return true;
    live_abandon(view);
    view->revision = shape_revision(shape);
    view->has_many_parts = shape->part_slots > MANY_PARTS;
    if (is_edit && redraw->is_started && !redraw_follow(redraw, &view->painter, shape, &view->shown, error))
        return false;
    if (is_edit && redraw->is_started)
        live_start_edit(view);
    else
        start_again(view, shape, settings);
    return true;
}

// It is 0 only for a picture of something that has just moved.
static double progress_of(const LiveView *view)
{
    const double sharp = 0.01, moved = 0.02;
    if (view->phase < LIVE_PHASE_EDIT)
        return view->is_begun ? painter_progress(&view->painter) : 0;
    if (view->phase == LIVE_PHASE_EDIT)
        return view->is_begun ? 1 - redraw_work(&view->redraw) / max_of(view->work, 1) : 0;
    if (view->phase == LIVE_PHASE_REFINE)
        return view->is_begun ? max_of(painter_progress(&view->painter), moved) : moved;
    return view->phase < LIVE_PHASE_HELD ? sharp : 1;
}

static bool continue_live(LiveView *view, const Shape *shape, LiveStep *step, Error *error)
{
    bool was_moving = view->phase <= LIVE_PHASE_EDIT;
    if (!(was_moving ? live_continue_moving : live_continue_still)(view, shape, &step->changed, error) ||
        (was_moving && step->changed && !live_record(view, shape, error)))
        return false;
    bool rests = view->phase == LIVE_PHASE_FINISHED || (view->phase == LIVE_PHASE_HELD && view->in_gesture);
    step->state = view->phase <= LIVE_PHASE_EDIT ? LIVE_PREPARING : rests ? LIVE_FINISHED : LIVE_REFINING;
    step->progress = was_moving && step->changed ? 0 : progress_of(view);
    step->is_sharp = view->phase > LIVE_PHASE_SHARPEN;
    step->is_presentable = view->phase >= LIVE_PHASE_HELD && view->samples_shown >= LIVE_PRESENTABLE_SAMPLES;
    step->wait_s = view->phase == LIVE_PHASE_FADE && step->changed ? FADE_STEP_SECONDS : 0;
    return true;
}

LiveStep live_view_step(LiveView *view, const Shape *shape, const RenderSettings *settings, Error *error)
{
    LiveStep step = {0};
    if (!follow_changes(view, shape, settings, error) ||
        !(view->flipbook.is_playing ? live_play_flipbook(view, &step, error)
                                    : continue_live(view, shape, &step, error)) ||
        !gl_check(error)) {
        view->serial = 0;
        view->has_picture = false; // An old picture would be a wrong one.
        return (LiveStep){.state = LIVE_FAILED, .changed = true};
    }
    if (pacer_queued_seconds(&view->painter.device.pacer) >= BUSY_SECONDS)
        step.wait_s = max_of(step.wait_s, POLL_SECONDS);
    return step;
}

bool live_view_read(LiveView *view, Image *image, Error *error)
{
    if (!view->has_picture)
        return error_set(error, "there is no picture");
    const Target *picture = live_picture(view);
    *image = (Image){picture->width, picture->height, NULL};
    glBindFramebuffer(GL_FRAMEBUFFER, picture->framebuffer);
    return gl_read_image(image, error);
}

void live_view_forget_picture(LiveView *view)
{
    live_close_flipbook(view);
    view->has_picture = false;
}

void live_view_present(LiveView *view, Tile place)
{
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(place.x, place.y, place.width, place.height);
    if (view->has_picture && screen_use_program(&view->painter.device, PROGRAM_STRETCH, 0, NULL)) {
        live_stretch(view, live_picture(view));
    } else {
        glClearColor(0.15F, 0.17F, 0.2F, 1);
        glClear(GL_COLOR_BUFFER_BIT);
    }
}
