// One gesture that moves, poses, turns, scales or thickens the selection, or lays out a pattern, as the cursor moves.
//
// Every update starts again from where things were at first, so nothing drifts and a lock can come or go at any time.
#pragma once

#include "viewer/transform/transform_state.h"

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
