// Sketch: while it is on, a drag draws a chain of nodes. With a paint group active it is a brush.
#pragma once

#include "edit/sketch/stroke.h"
#include "viewer/picking/pick.h"

#define SKETCH_LEAST_RADIUS 1.0 // in points
#define SKETCH_MOST_RADIUS 200.0

// The cursor's path, evenly spaced.
typedef struct {
    Pixel *pixels;
    size_t count, capacity;
} Trail;

// Starts zeroed.
typedef struct {
    bool on;
    double radius_points; // 0 for the usual
    // The group that taking up the brush made, as its slot + 1, and its finish then. Unless that has been changed, the
    // group's first stroke sets it.
    uint32_t made_group;
    Finish made_finish;

    // Of the stroke under way.
    Stroke stroke;
    Trail trail;
    uint32_t from;   // the node that it began on, or NO_INDEX
    bool on_surface; // it follows the surface, rather than the view's plane
    bool is_off;     // it has run off the surface, or not met it yet
    bool has_stroke; // `stroke` has begun, which for a brush is when it first meets the surface
    uint32_t color;  // for a brush
    Finish finish;   // of the surface that a brush last met
    Vec3 level;      // its latest point, which sets the depth of the plane
    double unit;     // the size of a point where it began
} SketchTool;

static inline bool sketch_tool_paints(const EditSession *session)
{
    return session->scene->groups[session->group].op == GROUP_PAINT;
}

double sketch_tool_radius(const SketchTool *tool); // in points

// It is kept within its limits, and applies to a stroke under way too.
void sketch_tool_set_radius(SketchTool *tool, EditSession *session, const Viewport *view, double points);

// The node that a stroke from this pixel would be joined to, if any.
Pick sketch_tool_node_at(const EditSession *session, const Viewport *view, Pixel pixel);

// Opens a step of the session. A stroke that begins on the surface, and not on a node, follows the surface.
void sketch_tool_begin(SketchTool *tool, EditSession *session, const Viewport *view, Pixel pixel, uint32_t color);
void sketch_tool_follow(SketchTool *tool, EditSession *session, const Viewport *view, Pixel pixel);

// Draws the stroke so far again, on the surface if it was in the plane and the other way round. A brush ignores this.
void sketch_tool_toggle_surface(SketchTool *tool, EditSession *session, const Viewport *view);

// Both end the stroke. After finishing, which is false if it has drawn nothing, the caller commits.
bool sketch_tool_finish(SketchTool *tool, EditSession *session, const Viewport *view, Pixel pixel);
void sketch_tool_cancel(SketchTool *tool, EditSession *session);
