// A drawn stroke, which becomes chains of as few nodes as follow it. With the mirror on they have an image.
//
// While it grows, the session's open step holds a preview that costs little to extend. Finishing replaces that.
#pragma once

#include "edit/session/edit_session.h"

typedef struct {
    uint32_t from;       // the node that it grows from, or NO_INDEX
    NodeStyle style;     // of its nodes. Their group is the active one, or that of the node that it grows from.
    double tolerance;    // how far the chain may stray from a point, in scene units
    double mirror_reach; // a node this near the mirror is put on it
    // For a paint group. If the active one is in use with another colour, the stroke gets a new one on top.
    bool paints;
    uint32_t color;
    Finish finish;       // for that new group
    bool finish_is_open; // an empty active group takes the finish too
} StrokeSettings;

typedef struct {
    StrokeSettings settings;
    Vec3 *points;
    double *depths; // of each point, below the surface that it is to paint
    size_t count, capacity, depth_capacity;
    U32List starts; // the first point of each chain
    IndexSet nodes; // that it has added to the scene

    uint16_t first_group; // the active one when it began
    uint32_t from_twin;
    double from_radius;       // 0 with no such node
    uint32_t tip[2], head[2]; // the chain's last node and its first, each with its twin
    size_t anchor;            // the point of the node before the tip
} Stroke;

// Opens a step. The session's shape must be up to date.
void stroke_begin(Stroke *stroke, EditSession *session, StrokeSettings settings);

// With `lifted`, the point starts a new chain. The first point of a stroke that grows from a node is that node's.
// Paint at a `depth` in a limb grows until it covers as much of the limb's length as it would from the surface.
void stroke_extend(Stroke *stroke, EditSession *session, Vec3 point, double depth, bool lifted);

void stroke_set_radius(Stroke *stroke, EditSession *session, double radius, double tolerance);

// Takes the preview back, and brings the shape up to date.
void stroke_withdraw(Stroke *stroke, EditSession *session);

typedef struct {
    bool closes; // it ends where it began
    uint32_t to; // or on this node; otherwise NO_INDEX
} StrokeEnd;

// Lays a withdrawn stroke down for good, and selects it unless it is paint. Paint that is not closed is
// broken into pieces, as paint_pieces.h has it. The caller commits.
void stroke_finish(Stroke *stroke, EditSession *session, StrokeEnd end);

void stroke_release(Stroke *stroke);
