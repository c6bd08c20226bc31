// What a gesture of transform.h knows while it lasts.
#pragma once

#include "edit/pose/pose.h"
#include "viewer/picking/pick.h"
#include "viewer/picking/snap.h"
#include "viewer/transform/typed_value.h"

typedef enum {
    TRANSFORM_MOVE,
    TRANSFORM_EXTRUDE,
    TRANSFORM_DUPLICATE,
    TRANSFORM_POSE,
    TRANSFORM_PLACE,  // a new node, on the surface
    TRANSFORM_REPEAT, // along a line
    TRANSFORM_REPEAT_AROUND,
    TRANSFORM_RING,
    TRANSFORM_ARC,
    TRANSFORM_ROTATE,
    TRANSFORM_SCALE,
    TRANSFORM_RADIUS,
} TransformKind;

typedef enum { LOCK_X, LOCK_Y, LOCK_Z, LOCK_LINE, LOCK_SURFACE, LOCK_NONE } Lock;

enum { TRANSFORM_MAX_LINES = 8 };

typedef struct {
    TransformKind kind;
    uint32_t anchor;  // the selected node that it began with, or NO_INDEX
    DragSet drag_set; // held[0] is the anchor: the node that snaps, and whose segments T slides along
    Vec3 grab;        // the point that follows the cursor, where it was at first
    Vec3 pivot;       // of a rotation, a scaling or a pattern
    Pixel first_cursor;
    uint32_t joint;   // the node at the pivot, when a limb turns about one; otherwise NO_INDEX
    uint32_t segment; // the one being moved by, or NO_INDEX
    double h;         // where along it
    Pose pose;

    Lock lock;
    int line_count;
    Vec3 lines[TRANSFORM_MAX_LINES]; // the directions that LOCK_LINE chooses from

    int count; // of a pattern's nodes or copies, or of the forks that a pose passes
    bool types_count;
    double thickness;   // of new nodes, against what they began with
    double wheel;       // what it has turned short of a notch
    IndexSet originals; // the selection that a pattern began with
    TypedValue typed, typed_count;

    // As of the last update.
    Vec3 direction; // of the lock
    Snap snap;
    double amount;  // a distance, an angle in degrees, a factor or a radius
    bool held_back; // the mirror keeps it from going as asked
} Transform;
