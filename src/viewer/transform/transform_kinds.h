// The functions that the table in transform.c names for each kind, and what they share.
#pragma once

#include "viewer/transform/transform_state.h"

#define TRANSFORM_MIRROR_REACH 8.0  // in points: a new node this near the mirror lands on it
#define TRANSFORM_PLACED_RADIUS 5.0 // in points: of a new node, where nothing under it suggests one
#define TRANSFORM_ANGLE_STEP 15.0   // in degrees
#define TRANSFORM_WIDEST_ARC 350.0  // in degrees

static inline Vec3 transform_axis(int axis)
{
    return (Vec3){axis == 0, axis == 1, axis == 2};
}

// The point under the cursor that is as deep as `level`, or as the target when that is behind the eye.
Vec3 transform_point_under(const Viewport *view, Pixel cursor, Vec3 level);

// transform_move.c
void transform_move(Transform *transform, EditSession *session, Pointer pointer);
void transform_prepare_slide(Transform *transform, EditSession *session, const Viewport *view, Pixel cursor);

// transform_turn.c
double transform_growth(const Transform *transform, Pointer pointer); // the factor that the cursor's travel asks for
void transform_rotate(Transform *transform, EditSession *session, Pointer pointer);
void transform_scale(Transform *transform, EditSession *session, Pointer pointer);
void transform_thicken(Transform *transform, EditSession *session, Pointer pointer);

// transform_pattern.c
void transform_make_pattern(Transform *transform, EditSession *session, const Viewport *view);
void transform_lay_curve(Transform *transform, EditSession *session, Pointer pointer);
void transform_make_fillets(Transform *transform, EditSession *session, const Viewport *view);
void transform_lay_fillets(Transform *transform, EditSession *session, Pointer pointer);
void transform_lay_around(Transform *transform, EditSession *session, Pointer pointer);
