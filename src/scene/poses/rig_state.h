// What a rig holds. rig.h has its functions.
#pragma once

#include "scene/poses/anchor.h"
#include "scene/poses/animation.h"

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

// Puts first the anchor's outermost node, which is the last in the order. Its nodes are of one piece.
static inline void rig_put_outer_first(const Rig *rig, Anchor *anchor)
{
    for (int i = 1; i < anchor->count; i++) {
        if (rig->ranks[anchor->nodes[i]] < rig->ranks[anchor->nodes[0]])
            continue;
        Anchor was = *anchor;
        anchor->nodes[0] = was.nodes[i];
        anchor->nodes[i] = was.nodes[0];
        anchor->weights[0] = was.weights[i];
        anchor->weights[i] = was.weights[0];
    }
}
