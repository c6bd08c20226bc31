// The skeleton as a hierarchy, which turns a pose's local moves into a frame for every node (forward kinematics).
//
//     Rig rig;
//     if (rig_build(&rig, scene))
//         rig_evaluate(&rig, scene->animation, stance_of_clip(0, 0.25)); // now read rig.frames[node]
//     rig_release(&rig);
//
// A node's parent is the next node on its shortest way to the root of its piece. That way takes the sides of faces only
// where segments cannot reach, and ties go to the lower id. A piece that rests on another (resting.h) is carried by it.
#pragma once

#include "scene/poses/anchor.h"
#include "scene/poses/clip_curve.h"

typedef struct {
    uint32_t first, count; // its nodes, as a range of Rig.order that starts with its root
    // What it rests on, with a count of 0 for nothing. For a segment that is the outer node alone, and for a face the
    // place on it, with the outermost corner first.
    Anchor carrier;
} RigPiece;

// It holds no pointer to the scene. Build it again after the model has changed.
typedef struct {
    uint32_t node_slots, node_count, piece_count;
    uint32_t *order;  // the live nodes, each after its parent and after whatever carries it
    RigPiece *pieces; // in that same order

    // By node slot.
    uint32_t *parents;  // NO_INDEX for a root or a removed node
    uint32_t *piece_of; // NO_INDEX for a removed node
    uint32_t *ranks;    // its place within its piece's range of the order
    Vec3 *rest;
    LocalMove *moves;  // as last evaluated
    NodeFrame *frames; // likewise; at rest until then
} Rig;

// False when out of memory. Release the rig either way.
bool rig_build(Rig *rig, const Scene *scene);
void rig_release(Rig *rig);

// Sets the moves and the frames. `animation` may be NULL for the scene at rest.
void rig_evaluate(Rig *rig, const Animation *animation, Stance stance);

// Sets the frames from moves that the caller has set.
void rig_apply_moves(Rig *rig);

// The node whose frame leads a node's: its parent, or for a root the first node of its carrier. NO_INDEX for neither.
// These links make a forest, as a skin's joints need.
uint32_t rig_leader(const Rig *rig, uint32_t node);

// The frame that a node would have if it had no move of its own, given those of the nodes before it.
NodeFrame rig_carried_frame(const Rig *rig, uint32_t node);

// The inverse of the evaluation: the move that gives a node the frame that it has now.
LocalMove rig_move_from_frames(const Rig *rig, uint32_t node);

// The length against which a node's shift is only rounding error, for pose_move_set.
double rig_size_at(const Rig *rig, uint32_t node);

// Puts first the anchor's outermost node, which is the last in the order. Its nodes are of one piece.
void rig_put_outer_first(const Rig *rig, Anchor *anchor);
