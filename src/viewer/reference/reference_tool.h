// Where a reference picture is on the screen, and dragging it there.
//
// A picture shows only while the view is exactly along its axis, from either side. It is locked unless the user is
// placing it, so that tracing never moves it.
#pragma once

#include "edit/session/edit_session.h"
#include "viewer/input/viewport.h"

#define REFERENCE_SHAPE_OPACITY 0.7 // at first

// What the cursor is on: one of the corners, which come first, or the rest of the picture.
typedef enum { REFERENCE_CORNERS = 4, REFERENCE_INSIDE = REFERENCE_CORNERS, REFERENCE_OUTSIDE } ReferencePart;

typedef struct {
    double aspects[REFERENCE_VIEW_COUNT]; // width over height; 0 while a picture is not loaded
    double shape_opacity;                 // in front of a picture
    bool is_unlocked;
    uint64_t unlocked_at; // the scene's revision; the next edit of the shape locks it

    // Of a drag.
    ReferenceView view;
    ReferencePart held;
    ReferencePicture start;
    Vec3 grabbed; // in the picture's plane
} ReferenceTool;

// The view that the camera is most nearly in.
ReferenceView reference_facing_view(const Viewport *view);

// Looks along a view's axis, with no perspective.
void reference_look_at(Viewport *view, ReferenceView which);

// The directions in which a picture's right and its top lie, unless it is flipped.
void reference_axes(ReferenceView view, bool z_up, Vec3 *right, Vec3 *up);

// A picture that is in sight.
typedef struct {
    ReferenceView view;
    Pixel top_left, bottom_right; // the picture's own corners, so the first is on the right if it is seen mirrored
} ReferenceFrame;

// False if none is.
bool reference_frame(const ReferenceTool *tool, const Scene *scene, const Viewport *view, ReferenceFrame *frame);

// The corner opposite to `corner` is 3 - `corner`.
static inline Pixel reference_corner(ReferenceFrame frame, int corner)
{
    return (Pixel){corner & 1 ? frame.bottom_right.x : frame.top_left.x,
                   corner & 2 ? frame.bottom_right.y : frame.top_left.y};
}

// A new picture, in the middle of the view and filling most of what the panels leave free.
ReferencePicture reference_fit_to_view(const Viewport *view, double aspect);

void reference_tool_unlock(ReferenceTool *tool, const Scene *scene, bool is_unlocked);
bool reference_tool_is_unlocked(const ReferenceTool *tool, const Scene *scene);

// REFERENCE_OUTSIDE while it is locked.
ReferencePart reference_tool_pick(const ReferenceTool *tool, const Scene *scene, const Viewport *view, Pixel cursor);

// Begin on a part that was picked. Dragging changes the scene within the open step: the inside moves the picture, and a
// corner resizes it about the opposite one.
void reference_tool_begin(ReferenceTool *tool, const Scene *scene, const Viewport *view, Pixel cursor);
void reference_tool_drag(const ReferenceTool *tool, EditSession *session, const Viewport *view, Pixel cursor);
