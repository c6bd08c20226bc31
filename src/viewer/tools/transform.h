// One gesture that moves, poses, turns, scales or thickens the selection, or lays out a pattern, as the cursor moves.
//
// Every update starts again from where things were at first, so nothing drifts and a lock can come or go at any time.
#pragma once

#include "pick.h"
#include "pose.h"
#include "snap.h"
#include "typed_value.h"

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
    uint32_t anchor; // the selected node that it began with, or NO_INDEX
    Grip grip;       // held[0] is the anchor: the node that snaps, and whose segments T slides along
    Vec3 grab;       // the point that follows the cursor, where it was at first
    Vec3 pivot;      // of a rotation, a scaling or a pattern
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

// Opens a step of the session, whose selection must not be empty unless this places a node, a ring or an arc. `grabbed`
// is what the mouse is dragging, if anything. The grip is left empty when there is nothing to take: then cancel.
void transform_begin(Transform *transform, TransformKind kind, EditSession *session, const Viewport *view, Pixel cursor,
                     Pick grabbed);

void transform_update(Transform *transform, EditSession *session, const Viewport *view, Pixel cursor, bool snapping);

// Update after each of the next three.

// Asking for the lock that is on takes it off.
void transform_toggle_lock(Transform *transform, EditSession *session, const Viewport *view, Pixel cursor, Lock lock);

// Changes a new node's thickness, a pattern's count, how far up a pose bends, or a soft selection's reach. False when
// there is none of those.
bool transform_turn_wheel(Transform *transform, EditSession *session, const Viewport *view, double notches);

// A character of 0 erases the last.
void transform_type(Transform *transform, EditSession *session, const Viewport *view, unsigned character);

// Both end the gesture. Committing fails as edit_session_commit does.
bool transform_commit(Transform *transform, EditSession *session, Error *error);
void transform_cancel(Transform *transform, EditSession *session);

static inline bool transform_is_move(const Transform *transform)
{
    return transform->kind <= TRANSFORM_REPEAT;
}

static inline bool transform_is_pattern(const Transform *transform)
{
    return transform->kind >= TRANSFORM_REPEAT && transform->kind <= TRANSFORM_ARC;
}

static inline bool transform_is_soft(const Transform *transform, const EditSession *session)
{
    return session->soft && (transform->kind == TRANSFORM_MOVE || transform->kind == TRANSFORM_RADIUS);
}

// "Move", "Extrude" and so on.
const char *transform_name(const Transform *transform);
