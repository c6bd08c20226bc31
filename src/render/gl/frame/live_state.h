// What the files of the live view share. live_view.c follows the changes, live_moving.c draws while things move,
// live_still.c refines the picture afterwards, and live_flipbook.c replays a loop.
#pragma once

#include "render/gl/frame/live_clip.h"
#include "render/gl/frame/redraw.h"
#include "scene/poses/posed_scene.h"

enum { LIVE_PRESENTABLE_SAMPLES = 20 }; // With this many, a picture looks finished.

// A change leads to one of the first three. The rest follow in order, but for those that have nothing to do.
typedef enum {
    LIVE_PHASE_QUICK,        // the whole picture, perhaps at a lower resolution
    LIVE_PHASE_COARSE_EDIT,  // a large edit's tiles, likewise
    LIVE_PHASE_EDIT,         // an edit's tiles, at full resolution
    LIVE_PHASE_SHARPEN,      // all that was drawn at a lower resolution
    LIVE_PHASE_REFINE_MOVED, // a few samples where the surface has changed
    LIVE_PHASE_HELD,         // waiting for the gesture to end
    LIVE_PHASE_REFINE,       // every sample of the whole picture
    LIVE_PHASE_FADE,         // from the edited picture to that one
    LIVE_PHASE_FINISHED,
} LivePhase;

// Divides a quick picture's resolution, and follows the time that the last few took.
typedef struct {
    double value;
    bool was_slow;
} Coarseness;

// Starts zeroed, which is closed.
typedef struct {
    LiveClip clip;              // that it is of
    uint64_t settings_revision; // of the shape's groups and planes
    Target *pages;              // evenly spaced in time; one that was never recorded is empty
    int count, recorded, offered, shown, turns_in_a_row;
    double opened_at;
    bool is_playing; // and until then it records the live pictures

    // The next set of pages, which has a shape of its own to pose.
    Target *larger;
    int drawn, next_height, most_height; // the second is 0 once the pages are as large as they can be
    bool is_drawing;
    PosedScene posed;
    Shape *shape;
} Flipbook;

struct LiveStep;

typedef struct LiveView {
    Painter painter;
    Redraw redraw;
    Target shown;          // the picture to present
    Target next, smoothed; // the quick one that is being drawn
    TileMask blocks;       // scratch
    uint64_t underlay_serial;
    GLuint underlay_texture;
    bool has_picture;
    double shown_at;   // when a refinement was last shown
    int samples_shown; // in the picture, away from any edit

    // What it is working on.
    RenderSettings settings;
    uint64_t serial, revision;
    Box stage;
    Box rig_bounds; // live_bounds, but held through an edit
    bool in_gesture, has_many_parts;
    LivePhase phase;
    bool is_begun;
    double host_seconds, cost_before; // of the phase so far; and the pacer's total when it began
    int local_samples_shown, fade_steps_left;

    LiveClip clip; // zeroed for none
    Flipbook flipbook;

    Coarseness of_view, of_edit;
    double work, seconds_per_work[2]; // as redraw_work: when the redraw began; and the pace of the last two large ones
    int edits_abandoned;              // in a row
} LiveView;

static inline void live_enter(LiveView *view, LivePhase phase)
{
    view->phase = phase;
    view->is_begun = false;
}

// Each does one step of the current phase, and sets `changed` if there is a new picture to present.
bool live_continue_moving(LiveView *view, const Shape *shape, bool *changed, Error *error);
bool live_continue_still(LiveView *view, const Shape *shape, bool *changed, Error *error);

// Learns from a picture that the next change has overtaken.
void live_abandon(LiveView *view);
// Chooses the first phase for an edit, once the redraw has followed it.
void live_start_edit(LiveView *view);

// Works until `seconds` have passed, the device has that much queued beyond `backlog_s`, or a sample ends.
bool live_paint(LiveView *view, double seconds, double backlog_s, Error *error);
// The same for the redraw, which it first begins if the phase has not. It ends when nothing is stale.
bool live_redraw(LiveView *view, const Shape *shape, double seconds, double backlog_s, Error *error);

// The settings, for a picture of fewer rows.
RenderSettings live_settings_at(const LiveView *view, int height);

// Keeps a new live picture if it is a coarse one of the clip, and starts the flipbook once that has enough.
bool live_record(LiveView *view, const Shape *shape, Error *error);
// Turns to the clip's page, or else does some of the work on larger ones.
bool live_play_flipbook(LiveView *view, struct LiveStep *step, Error *error);
bool live_flipbook_is_current(const LiveView *view, const Shape *shape);
void live_close_flipbook(LiveView *view);

static inline const Target *live_picture(const LiveView *view)
{
    return view->flipbook.is_playing ? &view->flipbook.pages[view->flipbook.shown] : &view->shown;
}

// Covers the viewport with a picture. PROGRAM_STRETCH must be current.
void live_stretch(LiveView *view, const Target *picture);

static inline Box live_bounds(const LiveView *view, const Shape *shape)
{
    return box_union(view->stage, shape_bounds(shape));
}
