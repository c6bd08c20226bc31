// One gesture that moves, rotates, scales or thickens the selection as the cursor moves.
//
// Every update starts again from where things were at first, so nothing drifts and a lock can come or go at any time.
#pragma once

#include "grip.h"
#include "pick.h"
#include "snap.h"

typedef enum {
    TRANSFORM_MOVE,
    TRANSFORM_EXTRUDE,
    TRANSFORM_DUPLICATE,
    TRANSFORM_ROTATE,
    TRANSFORM_SCALE,
    TRANSFORM_RADIUS,
} TransformKind;

typedef enum { LOCK_X, LOCK_Y, LOCK_Z, LOCK_LINE, LOCK_NONE } Lock;

enum { TRANSFORM_MAX_LINES = 8 };

typedef struct {
    TransformKind kind;
    Grip grip;  // held[0] is the anchor: the node that snaps, and whose segments T slides along
    Vec3 grab;  // the point that follows the cursor, where it was at first
    Vec3 pivot; // of a rotation or a scaling
    Pixel first_cursor;
    uint32_t segment; // the one being moved by, or NO_INDEX
    double h;         // where along it

    Lock lock;
    Vec3 lines[TRANSFORM_MAX_LINES]; // the directions that LOCK_LINE chooses from
    int line_count;

    // As of the last update.
    Vec3 direction; // of the lock
    Snap snap;
    double amount; // a distance, an angle in degrees, a factor or a radius
} Transform;

// Opens a step of the session, whose selection must not be empty. `grabbed` is what the mouse is dragging, if anything.
void transform_begin(Transform *transform, TransformKind kind, EditSession *session, const Viewport *view, Pixel cursor,
                     Pick grabbed);

void transform_update(Transform *transform, EditSession *session, const Viewport *view, Pixel cursor, bool snapping);

// Asking for the lock that is on takes it off. Update afterwards.
void transform_toggle_lock(Transform *transform, EditSession *session, const Viewport *view, Pixel cursor, Lock lock);

// Both end the gesture. Committing fails as edit_session_commit does.
bool transform_commit(Transform *transform, EditSession *session, Error *error);
void transform_cancel(Transform *transform, EditSession *session);

static inline bool transform_is_move(const Transform *transform)
{
    return transform->kind <= TRANSFORM_DUPLICATE;
}

// "Move", "Extrude" and so on.
const char *transform_name(const Transform *transform);
