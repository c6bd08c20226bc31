// The handles for dragging a plane along its normal.
#pragma once

#include "edit/session/edit_session.h"
#include "viewer/input/viewport.h"

typedef struct {
    uint32_t hovered, chosen; // planes, or NO_INDEX; the chosen one is the one that is dragged, and that the panel sets
    Vec3 grab;                // where its handle was when the drag began
    double start_offset;
} PlaneTool;

// A plane as it is shown: a rectangle a little larger than the shape, with the handle in the middle of one side.
typedef struct {
    Vec3 corners[4];
    Vec3 handle, normal;
} PlaneOutline;

PlaneOutline plane_tool_outline(const EditSession *session, const Viewport *view, uint32_t plane);

// The plane whose handle is at a pixel, or NO_INDEX.
uint32_t plane_tool_pick(const EditSession *session, const Viewport *view, Pixel pixel);

// Chooses the hovered plane. Sliding it opens a step of the session; `from` is where the button was pressed.
void plane_tool_begin(PlaneTool *tool, const EditSession *session, const Viewport *view);
void plane_tool_slide(const PlaneTool *tool, EditSession *session, const Viewport *view, Pixel from, Input to);
