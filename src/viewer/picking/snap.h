// What a moving point can snap to. Nodes and segments that are themselves moving are skipped.
// A face's sides count as segments.
#pragma once

#include "edit/session/edit_session.h"
#include "viewer/input/viewport.h"

typedef enum {
    SNAP_NONE,
    SNAP_GRID,
    SNAP_NODE,
    SNAP_SEGMENT,
    SNAP_LINE, // a segment's line, beyond its ends
    SNAP_GROUND,
} SnapKind;

typedef struct {
    SnapKind kind;
    Vec3 point;
    Vec3 along; // of length 1, for SNAP_SEGMENT, SNAP_LINE and SNAP_GROUND
} Snap;

typedef struct {
    const EditSession *session;
    const Viewport *view;
    const IndexSet *moving;
} SnapScope;

// Each looks near a pixel, and gives SNAP_NONE when there is nothing there.
Snap snap_to_node(SnapScope scope, Pixel pixel);
Snap snap_to_segment(SnapScope scope, Pixel pixel);

// For straightening: the lines of the segments on which a neighbour of `node` lies.
Snap snap_to_line(SnapScope scope, Pixel pixel, uint32_t node);

// For a point that is just above the ground, or anywhere below it. `ground` is its height.
Snap snap_to_ground(const Viewport *view, Vec3 p, double ground);

// The grid's spacing near a point, which follows the zoom.
double snap_grid_spacing(const Viewport *view, Vec3 p);

// The nearest multiple of a spacing that is 1, 2 or 5 times a power of ten, as the decimal that one would type.
double snap_round(double value, double spacing);

// In a view along an axis, that coordinate is left as it is.
Snap snap_to_grid(const Viewport *view, Vec3 p);
