// Frames: where a pose has put a node, or a place on a segment or a face, and how it has turned it.
#pragma once

#include "geom/quaternion.h"
#include "scene/scene.h"

// R and P of docs/formats.md. What was at p at rest goes to position + turn (p - the frame's own place at rest).
typedef struct {
    Quat turn;
    Vec3 position;
} NodeFrame;

// Exactly p if the frame is at rest.
static inline Vec3 frame_carry(NodeFrame frame, Vec3 rest, Vec3 p)
{
    return vec3_add(p, vec3_add(vec3_sub(frame.position, rest), quat_shift(frame.turn, vec3_sub(p, rest))));
}

// A place on a node, a segment or a face, as a weighted mean of its nodes.
typedef struct {
    uint32_t nodes[3];
    int count;
    double weights[3];
} Anchor;

// `points` is by node slot.
Vec3 anchor_point(const Anchor *anchor, const Vec3 *points);

// Sets the weights to those of the place that is nearest to p.
void anchor_move_near(Anchor *anchor, const Vec3 *points, Vec3 p);

// The frame that carries what is fixed to an anchor, as a frame whose own place at rest is `p`. A face turns as its
// plane does. A segment turns as its first node does, and then by the least that keeps it between its ends.
NodeFrame anchor_carry(const Anchor *anchor, const Vec3 *rest, const NodeFrame *frames, Vec3 p);
