// Inverse kinematics for one chain of rigid bones, whose base stays where it is.
//
// The pose is a continuous function of the first pose and the target alone, so it cannot jitter or drift, and bringing
// the target back restores it. A target out of reach is pointed at.
#pragma once

#include "geom/rotation.h"

#include <stddef.h>

typedef struct {
    Vec3 start, position; // of its far end: at first, and as last solved
    Vec3 offset;          // from its near end to its far end, at first
    Rotation bend;        // as last solved

    // Axes times angles: all the way to lying along the chord, and all the way to being folded.
    Vec3 straighten, fold;
} Bone;

// Starts zeroed. Give it a base, and bones with their `start`, from the tip back to the base. Free `bones`.
typedef struct {
    Vec3 base;
    Bone *bones;
    size_t count, capacity;

    Vec3 facing;
    double fold_limit;    // the share of `fold` past which the tip comes no nearer
    bool spins;           // false when the chain is seen too nearly end-on for that
    Rotation spin, swing; // of the whole chain, as last solved
} Chain;

// `facing`, of length 1, is the way the chain is looked at. A straight chain folds across that.
void chain_prepare(Chain *chain, Vec3 facing);

void chain_solve(Chain *chain, Vec3 target);

// Where a point that was fixed to a bone at first is now.
Vec3 chain_carry(const Chain *chain, size_t bone, Vec3 start);
