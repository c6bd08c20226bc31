// A loop shows the same pictures again and again. Where they are too slow to draw sharp, they are kept as the pages of
// a flipbook, which then plays in their place. The time that saves goes into drawing the pages again, larger.
#include "render/gl/frame/live_state.h"

#include "base/allocate.h"
#include "base/os/platform.h"
#include "render/gl/frame/live_view.h"

static const double PAGES_A_SECOND = 32;
static const double MOST_BYTES = 112 << 20; // of the largest pages, which is a second's worth at 1280x720
static const double LEAST_GAIN = 1.3;       // in resolution, for the pages to be worth drawing again
static const double LEAST_GPU_SHRINK = 2;   // A GPU's live pictures are smoother than pages, so they stay for longer.
static const double WORK_SECONDS = 0.012;   // that input waits
static const double MOST_RECORDED_SECONDS = 6; // beyond one loop
static const double STOLEN_SECONDS = 0.04;     // from the playing, when there is no time to spare
enum { MOST_PAGES = 1024, MOST_PARTS = 100000, MOST_LOOPS_RECORDED = 2, MOST_TURNS_IN_A_ROW = 10 };
enum { LEAST_ROWS = 144 }; // Smaller pages take nearly as long to draw.

static double duration_of(const LiveClip *clip)
{
    return clip_duration(&clip->model->animation->clips[clip->index]);
}

static int page_at(const Flipbook *book, const LiveClip *clip)
{
    return (int)clamp(clip->seconds / duration_of(clip) * book->count, 0, book->count - 1);
}

static void release_pages(Target *pages, int count)
{
    for (int i = 0; pages && i < count; i++)
        target_release(&pages[i]);
}

void live_close_flipbook(LiveView *view)
{
    Flipbook *book = &view->flipbook;
    if (book->is_playing) { // Its page stays until there is a live picture.
        target_swap(&view->shown, &book->pages[book->shown]);
        view->redraw.is_started = view->is_begun = false;
        view->revision = UINT64_MAX;
    }
    release_pages(book->pages, book->count);
    release_pages(book->larger, book->count);
    free(book->pages);
    free(book->larger);
    shape_destroy(book->shape);
    posed_scene_release(&book->posed);
    *book = (Flipbook){0};
}

bool live_flipbook_is_current(const LiveView *view, const Shape *shape)
{
    const Flipbook *book = &view->flipbook;
    return view->clip.model && view->clip.index == book->clip.index && view->clip.version == book->clip.version &&
           shape->group_revision + shape->plane_revision == book->settings_revision;
}

// It halves from the largest, so that the last step is to that.
static int height_after(const Flipbook *book, int height)
{
    int next = book->most_height;
    while (next / 2 >= 2 * height && next / 2 >= LEAST_ROWS)
        next /= 2;
    return next >= LEAST_GAIN * height ? next : 0;
}

static bool open_flipbook(LiveView *view, const Shape *shape)
{
    Flipbook *book = &view->flipbook;
    const RenderSettings *settings = &view->settings;
    double count = ceil(duration_of(&view->clip) * PAGES_A_SECOND);
    if (count < 2 || count > MOST_PAGES || shape->part_slots > MOST_PARTS)
        return false;
    double share = min_of(MOST_BYTES / (4 * count * settings->width * settings->height), 1);
    *book = (Flipbook){.clip = view->clip,
                       .settings_revision = shape->group_revision + shape->plane_revision,
                       .count = (int)count,
                       .most_height = (int)(sqrt(share) * settings->height),
                       .opened_at = platform_seconds()};
    book->pages = allocate_zeroed((size_t)count, sizeof *book->pages);
    book->larger = allocate_zeroed((size_t)count, sizeof *book->larger);
    return book->pages && book->larger;
}

static bool copy_picture(LiveView *view, Target *page, const Target *picture, ProgramKind kind, Error *error)
{
    Device *device = &view->painter.device;
    target_release(page);
    if (!target_bind(page, (TargetFormat){.color = GL_RGBA8}, picture->width, picture->height, error) ||
        !screen_use_program(device, kind, 0, error))
        return false;
    live_stretch(view, picture);
    return true;
}

static bool start_playing(LiveView *view, const Shape *shape)
{
    Flipbook *book = &view->flipbook;
    book->shown = page_at(book, &view->clip);
    book->next_height = height_after(book, view->shown.height);
    book->is_playing = posed_scene_start(&book->posed, view->clip.model, NULL) &&
                       (book->shape = shape_create(book->posed.scene, shape->options, NULL));
    return book->is_playing;
}

// Without the memory for a flipbook, the clip goes on playing live.
bool live_record(LiveView *view, const Shape *shape, Error *error)
{
    Flipbook *book = &view->flipbook;
    double least_shrink = view->painter.device.draws_on_cpu ? LEAST_GAIN : LEAST_GPU_SHRINK;
    if (!view->clip.model || least_shrink * view->shown.height > view->settings.height ||
        (book->count == 0 && !open_flipbook(view, shape)) || height_after(book, view->shown.height) == 0) {
        live_close_flipbook(view);
        return true;
    }
    Target *page = &book->pages[page_at(book, &view->clip)];
    book->recorded += page->width == 0;
    if (!copy_picture(view, page, &view->shown, PROGRAM_STRETCH, error))
        return false;
    bool is_ready = book->recorded == book->count || ++book->offered >= MOST_LOOPS_RECORDED * book->count ||
                    platform_seconds() - book->opened_at > duration_of(&view->clip) + MOST_RECORDED_SECONDS;
    if (is_ready && !start_playing(view, shape))
        live_close_flipbook(view);
    return true;
}

static bool begin_page(LiveView *view, Error *error)
{
    Flipbook *book = &view->flipbook;
    const LiveClip *clip = &view->clip;
    double seconds = (book->drawn + 0.5) / book->count * duration_of(clip);
    posed_scene_show(&book->posed, clip->model->animation, stance_of_clip(clip->index, seconds));
    RenderSettings small = live_settings_at(view, book->next_height);
    PaintJob job = {.tile = {0, 0, small.width, small.height},
                    .detail_px = 2 * HAIRLINE_PX,
                    .picture = &view->next,
                    .rig_bounds = &view->rig_bounds};
    target_release_unless_size(&view->next, small.width, small.height);
    book->is_drawing = true;
    return shape_update(book->shape, book->posed.scene, error) &&
           painter_begin(&view->painter, book->shape, &small, job, error);
}

// The larger pages replace the others all at once, or the loop would go in and out of focus.
static bool draw_larger(LiveView *view, double seconds, Error *error)
{
    Flipbook *book = &view->flipbook;
    if ((!book->is_drawing && !begin_page(view, error)) || !live_paint(view, seconds, 0, error))
        return false;
    if (!painter_is_done(&view->painter))
        return true;
    book->is_drawing = false;
    if (!copy_picture(view, &book->larger[book->drawn], &view->next,
                      view->settings.heat_map ? PROGRAM_STRETCH : PROGRAM_SMOOTH, error))
        return false;
    if (++book->drawn < book->count)
        return true;
    for (int i = 0; i < book->count; i++)
        target_swap(&book->pages[i], &book->larger[i]);
    release_pages(book->larger, book->count);
    book->drawn = 0;
    book->next_height = height_after(book, book->next_height);
    return true;
}

bool live_play_flipbook(LiveView *view, LiveStep *step, Error *error)
{
    Flipbook *book = &view->flipbook;
    int page = page_at(book, &view->clip);
    double until_next_s = max_of((page + 1.0) / book->count * duration_of(&view->clip) - view->clip.seconds, 0);
    bool turns = page != book->shown && book->pages[page].width > 0;
    book->shown = turns ? page : book->shown;
    *step = (LiveStep){.state = LIVE_REFINING,
                       .changed = turns,
                       .is_replayed = true,
                       .is_sharp = book->pages[book->shown].height == view->settings.height,
                       .wait_s = book->next_height > 0 ? 0 : until_next_s};
    // A page is shown before any work, unless the device is so slow that every step turns one.
    book->turns_in_a_row = turns ? book->turns_in_a_row + 1 : 0;
    if (book->next_height == 0 || book->turns_in_a_row % MOST_TURNS_IN_A_ROW != 0)
        return true;
    double spare_s = view->painter.device.pacer.software ? clamp(until_next_s, 0.002, WORK_SECONDS) : WORK_SECONDS;
    return draw_larger(view, turns ? STOLEN_SECONDS : spare_s, error);
}
