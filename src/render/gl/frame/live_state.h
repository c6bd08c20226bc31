// What the three files of the live view share. live_view.c follows the changes, live_moving.c draws while things move,
// and live_still.c refines the picture afterwards.
#pragma once

#include "render/gl/frame/redraw.h"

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
    LIVE_PHASE_REARRANGE,    // the redraw's quick picture, if the light rig has moved
    LIVE_PHASE_FINISHED,
} LivePhase;

// Divides a quick picture's resolution, and follows the time that the last few took.
typedef struct {
    double value;
    bool was_slow;
} Coarseness;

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

// Covers the viewport with a picture. PROGRAM_STRETCH must be current.
void live_stretch(LiveView *view, const Target *picture);

static inline Box live_bounds(const LiveView *view, const Shape *shape)
{
    return box_union(view->stage, shape_bounds(shape));
}
