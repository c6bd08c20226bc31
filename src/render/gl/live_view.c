#include "live_view.h"

#include "allocate.h"
#include "gl_context.h"
#include "painter.h"
#include "platform.h"

static const double quick_seconds = 0.017;  // leaves half of a 30 Hz frame for the panel and the window system
static const double refine_seconds = 0.012; // the longest that input waits for refinement
static const double step_budget = 3e5;      // a few milliseconds of a software rasteriser's work
static const double least_scale = 1.0 / 3, most_coarseness = 7;

struct LiveView {
    Painter painter;
    bool has_picture;
    double shown_at; // when a refinement was last shown
    int samples_shown;

    // What the picture is of.
    RenderSettings settings;
    uint64_t serial, revision;
    double blend;

    // 1 draws a quick picture in full. More lowers its resolution, and then its detail too.
    double coarseness;
    bool was_slow;
};

LiveView *live_view_create(Error *error)
{
    LiveView *view = allocate_zeroed(1, sizeof *view);
    if (!view) {
        error_write(error, "out of memory");
        return NULL;
    }
    painter_init(&view->painter, false, (RenderLimits){0});
    view->coarseness = 1;
    if (!live_view_load_shaders(view, NULL, error)) {
        live_view_destroy(view);
        return NULL;
    }
    return view;
}

void live_view_destroy(LiveView *view)
{
    if (view)
        painter_release(&view->painter);
    free(view);
}

bool live_view_load_shaders(LiveView *view, const char *folder, Error *error)
{
    if (!programs_load(&view->painter.marcher.programs, folder, error))
        return false;
    view->serial = 0;
    return true;
}

static bool same_settings(const RenderSettings *a, const RenderSettings *b)
{
    return vec3_equal(a->viewpoint.eye, b->viewpoint.eye) && vec3_equal(a->viewpoint.target, b->viewpoint.target) &&
           a->viewpoint.fov_degrees == b->viewpoint.fov_degrees &&
           a->viewpoint.orthographic == b->viewpoint.orthographic && a->width == b->width && a->height == b->height &&
           a->background == b->background && a->background_color == b->background_color &&
           a->hide_ground == b->hide_ground && a->heat_map == b->heat_map && a->slice.shown == b->slice.shown &&
           a->slice.axis == b->slice.axis && a->slice.position == b->slice.position;
}

// One slow frame may only be a hiccup, such as the driver's first use of a shader, so it takes two to coarsen.
static void adjust_coarseness(LiveView *view, double seconds)
{
    double ratio = seconds / (quick_seconds * max_of(1, view->coarseness * least_scale)); // Detail is worth some time.
    bool slow = ratio > 1.1;
    if ((slow && view->was_slow) || ratio < 0.75)
        view->coarseness = clamp(view->coarseness * clamp(pow(ratio, 0.4), 0.85, 2), 1, most_coarseness);
    view->was_slow = slow;
}

static bool draw_quick(LiveView *view, const Shape *shape, const RenderSettings *settings, Error *error)
{
    Marcher *marcher = &view->painter.marcher;
    if (view->serial != shape->serial &&
        marcher->programs.software) // A first guess, from what software rasterisers manage.
        view->coarseness = clamp(cbrt(shape->part_slots / 2000.0), 1.25, most_coarseness);
    if (!marcher_prepare(marcher, shape, settings->viewpoint,
                         error)) // Not timed: a coarser picture would not shorten it.
        return false;
    double start = platform_seconds(), scale = max_of(1 / view->coarseness, least_scale);
    RenderSettings small = *settings;
    small.height = (int)ceil(settings->height * scale);
    small.width = (int)max_of(1, round((double)settings->width * small.height / settings->height));
    double detail_px = max_of(2 * HAIRLINE_PX, 1.5 * (view->coarseness - 2));
    Target *picture = &view->painter.picture; // Stretching part of a larger one would smear in what lies beside it.
    if (picture->width != small.width || picture->height != small.height)
        target_release(picture);
    if (!painter_draw_quick(&view->painter, shape, &small, detail_px, error))
        return false;
    glFinish();
    adjust_coarseness(view, platform_seconds() - start);
    view->has_picture = true;
    view->shown_at = platform_seconds();
    view->samples_shown = 0;
    return painter_begin(&view->painter, shape, settings, (Tile){0, 0, settings->width, settings->height},
                         RENDER_DEFAULT_SAMPLES, error);
}

// Covers the viewport with the painter's picture.
static void stretch_picture(Painter *painter)
{
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    programs_use(&painter->marcher.programs, PROGRAM_STRETCH, 0, NULL); // It was compiled with the rest.
    uniform_texture("picture", GL_TEXTURE_2D, painter->picture.color);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glBindVertexArray(painter->marcher.vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 6);
}

// Brings the quick picture to the full size, for the refined one to fade in over.
static bool enlarge_picture(Painter *painter, Error *error)
{
    Target large = {0};
    if (painter->picture.width == painter->settings.width && painter->picture.height == painter->settings.height)
        return true;
    if (!target_bind(&large, (TargetFormat){.color = GL_RGBA8}, painter->settings.width, painter->settings.height,
                     error))
        return false;
    stretch_picture(painter);
    target_release(&painter->picture);
    painter->picture = large;
    return true;
}

// The first few samples are noisy, so they only begin to show through. Later ones change little, and are shown seldom.
static bool show_samples(LiveView *view, Error *error)
{
    Painter *painter = &view->painter;
    double opacity = painter_is_done(painter) ? 1 : min_of(1, painter->samples_done / 10.0);
    view->shown_at = platform_seconds();
    view->samples_shown = painter->samples_done;
    return enlarge_picture(painter, error) && painter_finish(painter, opacity, error);
}

static bool refine(LiveView *view, const Shape *shape, bool *changed, Error *error)
{
    Painter *painter = &view->painter;
    glDisable(GL_SCISSOR_TEST);
    for (double start = platform_seconds(); !painter_is_done(painter) && platform_seconds() - start < refine_seconds;) {
        int samples = painter->samples_done;
        if (!painter_continue(painter, shape, painter->marcher.programs.software ? step_budget : 30 * step_budget,
                              error))
            return false;
        glFinish();
        bool due = platform_seconds() - view->shown_at > 0.03 && 4 * painter->samples_done > 5 * view->samples_shown;
        if (painter->samples_done > samples && (due || painter_is_done(painter))) {
            *changed = true;
            return show_samples(view, error);
        }
    }
    return true;
}

LiveStep live_view_step(LiveView *view, const Shape *shape, const RenderSettings *settings, Error *error)
{
    LiveStep step = {.changed = view->serial != shape->serial || view->revision != shape->journal.revision ||
                                view->blend != shape->swell || !same_settings(&view->settings, settings)};
    bool ok = step.changed ? draw_quick(view, shape, settings, error) : refine(view, shape, &step.changed, error);
    ok = ok && gl_check(error);
    view->settings = *settings;
    view->serial = ok ? shape->serial : 0;
    view->revision = shape->journal.revision;
    view->blend = shape->swell;
    if (!ok) {
        view->has_picture = false; // An old picture would be a wrong one.
        return (LiveStep){LIVE_FAILED, true, 0};
    }
    step.state = painter_is_done(&view->painter) ? LIVE_FINISHED : LIVE_REFINING;
    step.progress = (double)view->painter.samples_done / view->painter.sample_count;
    return step;
}

bool live_view_read(LiveView *view, Image *image, Error *error)
{
    const Target *picture = &view->painter.picture;
    if (!view->has_picture)
        return error_set(error, "there is no picture");
    *image = (Image){picture->width, picture->height, NULL};
    glBindFramebuffer(GL_FRAMEBUFFER, picture->framebuffer);
    return gl_read_image(image, error);
}

void live_view_present(LiveView *view)
{
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, view->settings.width, view->settings.height);
    if (view->has_picture) {
        stretch_picture(&view->painter);
    } else {
        glClearColor(0.15F, 0.17F, 0.2F, 1);
        glClear(GL_COLOR_BUFFER_BIT);
    }
}
