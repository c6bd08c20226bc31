// How a node moves between a clip's keys: along a cubic Hermite curve, as glTF's CUBICSPLINE does. A turn's four
// numbers are interpolated one by one, and the result is normalised.
//
// The speed at a key is the same on both sides. It is zero where the motion turns back or holds still, so nothing
// overshoots there, and at the two ends of a clip that does not loop.
#pragma once

#include "scene/poses/animation.h"

// The keys that shape a clip's curve at one time.
typedef struct {
    uint32_t poses[4];    // of the key before the span, of its two ends, and of the key after it
    double before, after; // the span's duration over those of its neighbours; 0 at an end that does not loop
    double fraction;      // of the way through the span
} ClipSpan;

// The time within the clip that any other stands for.
double clip_wrap(const SceneClip *clip, double seconds);

ClipSpan clip_span_at(const SceneClip *clip, double seconds);

// `moves` are a node's in the span's four poses.
LocalMove clip_span_move(const ClipSpan *span, const LocalMove moves[4]);

// Fills in every node's move. `moves` is by slot, and has room for `node_slots`.
void stance_local_moves(const Animation *animation, Stance stance, LocalMove *moves, uint32_t node_slots);
