// One gesture that moves, poses, turns, scales or thickens the selection, or lays out a pattern, as the cursor moves.
//
// Every update starts again from the original positions, so nothing drifts and a lock can come or go at any time.
#pragma once

#include "viewer/transform/transform_state.h"

// Opens a step of the session, whose selection must not be empty unless this places a node, a ring or an arc. `grabbed`
// is what the mouse is dragging, if anything. The drag set is left empty when there is nothing to take: then cancel.
void transform_begin(Transform *transform, TransformKind kind, EditSession *session, const Viewport *view, Pixel cursor,
                     Pick grabbed);

void transform_update(Transform *transform, EditSession *session, const Viewport *view, Pixel cursor, bool snapping);

// Call transform_update after each of the next three.

// Asking for the lock that is on takes it off.
void transform_toggle_lock(Transform *transform, EditSession *session, const Viewport *view, Pixel cursor, Lock lock);

// Changes a new node's thickness, a pattern's count, how far up a pose bends, or a soft selection's reach. False when
// there is none of those.
bool transform_turn_wheel(Transform *transform, EditSession *session, const Viewport *view, double notches);

// A character of 0 erases the last.
void transform_type(Transform *transform, EditSession *session, const Viewport *view, unsigned character);

// False while the typed amount or count is invalid. The preview then shows its longest valid beginning: do not commit.
bool transform_check_typed(const Transform *transform, Error *error);

// Whether an extrusion, a duplicate or a repeat has left its new nodes on their originals, or too near them to see.
bool transform_would_stack(const Transform *transform, const EditSession *session, const Viewport *view);

// Both end the gesture. Committing fails as edit_session_commit does.
bool transform_commit(Transform *transform, EditSession *session, Error *error);
void transform_cancel(Transform *transform, EditSession *session);

static inline bool transform_is_move(const Transform *transform)
{
    return transform_has(transform, MOVES);
}

static inline bool transform_is_pattern(const Transform *transform)
{
    return transform_traits[transform->kind].first_count > 0;
}

static inline bool transform_is_soft(const Transform *transform, const EditSession *session)
{
    return session->soft && transform_has(transform, SOFTENS);
}

// Whether it is locked to `direction`.
static inline bool transform_has_direction(const Transform *transform)
{
    return lock_is_axis(transform->lock) || transform->lock == LOCK_LINE;
}

// The one that typing goes to.
static inline TypedValue *transform_typed_value(Transform *transform)
{
    return transform->types_count ? &transform->typed_count : &transform->typed;
}

static inline const char *transform_name(const Transform *transform)
{
    return transform_traits[transform->kind].name;
}

// Whether it goes about the axis that is locked, and not along it.
static inline bool transform_goes_round(const Transform *transform)
{
    return transform->kind == TRANSFORM_ROTATE || transform->kind == TRANSFORM_REPEAT_AROUND ||
           (transform_has(transform, CURVES) && !transform_is_spanning_arc(transform));
}
