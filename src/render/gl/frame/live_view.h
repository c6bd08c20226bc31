// The window's picture: a quick one while anything moves, refined a little at a time once all is still. An edit
// redraws only the tiles that it changes.
// Everything here needs the window's OpenGL context to be current.
#pragma once

#include "render/gl/frame/live_clip.h"
#include "render/renderer.h"
#include "render/view.h"

typedef struct LiveView LiveView;

// `kind` is RENDERER_GPU or RENDERER_PLAIN. NULL on failure.
LiveView *live_view_create(RendererKind kind, TunedFor tuned_for, Error *error);
void live_view_destroy(LiveView *view);

// Compiles the shaders in a folder and uses them from now on. On failure the error names the file and the line, and
// the last good shaders stay.
bool live_view_load_shaders(LiveView *view, const char *folder, Error *error);

// Whether those shaders read iTime, which is the settings' `seconds`.
bool live_view_is_timed(const LiveView *view);

// Presents a blank until a step has drawn another shape or view.
void live_view_forget_picture(LiveView *view);

// During a gesture the light rig and the ground hold still, and an edit is refined only where it moved the surface. The
// view then rests as LIVE_FINISHED, and goes on at the first step after the gesture.
void live_view_set_gesture(LiveView *view, bool in_gesture);

// The light rig and the ground are arranged around this box as well as the shape, so that a figure can leave the
// ground. NULL for none.
void live_view_set_stage(LiveView *view, const Box *stage);

// Call it before each step, zeroed when there is none. A loop that is too slow to draw sharp is then replayed from
// pictures that are kept, and that grow sharper as it plays.
void live_view_set_clip(LiveView *view, LiveClip clip);

typedef enum {
    LIVE_FAILED,
    LIVE_PREPARING, // the quick picture is not ready, so the one to present is out of date
    LIVE_REFINING,
    LIVE_FINISHED,
} LiveState;

typedef struct LiveStep {
    LiveState state;
    bool changed;        // there is a new picture to present
    bool is_sharp;       // all of it has the full resolution
    bool is_presentable; // and enough samples to look finished
    bool is_replayed;    // it is a kept picture of the clip, which changes only now and then
    double progress;     // of the preparation or the refinement, from 0 to 1
    double wait_s;       // the device is busy, so there is no use in calling again sooner
} LiveStep;

// Does about one frame's worth of work, and never much over a twentieth of a second's. If the shape or the settings
// differ from the last call's, that is a quick picture of the new one; otherwise it refines. Call again, after looking
// at input, until it is LIVE_FINISHED. The settings' size is the framebuffer's, and at least 1 by 1.
LiveStep live_view_step(LiveView *view, const Shape *shape, const RenderSettings *settings, Error *error);

// Copies the latest picture, at its own size, into new pixels. False when there is none or memory runs out.
bool live_view_read(LiveView *view, Image *image, Error *error);

// Covers part of the window's framebuffer with the latest picture, and leaves that framebuffer bound for overlays.
void live_view_present(LiveView *view, Tile place);

// A picture to show behind the shape.
typedef struct {
    const Image *image; // with premultiplied alpha
    uint64_t serial;    // above 0, and another for every other image
    // Where its top left and bottom right corners are, from the top left of the picture. They swap sides to flip it.
    double left_px, top_px, right_px, bottom_px;
    double opacity, shape_opacity;
} Underlay;

// As live_view_present, for a picture with BACKGROUND_UNDERLAY.
void live_view_present_over(LiveView *view, Tile place, const Underlay *underlay);
