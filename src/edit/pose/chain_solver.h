// Inverse kinematics for one chain of rigid bones, whose base stays where it is.
//
// The pose is a continuous function of the first pose and the target alone, so it cannot jitter or drift, and bringing
// the target back restores it. Every target within the chain's reach is met, and any other is pointed at.
#pragma once

#include "edit/session/basis.h"

#include <stddef.h>

typedef struct {
    Vec3 start, position; // of its far end: at first, and as last solved
    Vec3 offset;          // from its near end to its far end, at first
    Basis turn;           // its rotation, as last solved

    // Axes times angles: all the way to lying along the chord, and all the way to being folded.
    Vec3 straighten, fold;
    double least_reach, most_reach; // how near to the base its far end can come, and how far from it
    double reach;                   // how far from it that is wanted, while solving
} Bone;

// Starts zeroed. Give it a base, and bones with their `start`, from the tip back to the base. Free `bones`.
typedef struct {
    Vec3 base;
    Bone *bones;
    size_t count, capacity;

    Vec3 facing;
    double fold_limit; // the fraction of `fold` past which the tip comes no nearer
    bool spins;        // whether it is first turned about `facing`; not when it is seen nearly end-on
} Chain;

// `facing` is the direction of view, of length 1. A straight chain folds across that.
void chain_prepare(Chain *chain, Vec3 facing);

void chain_solve(Chain *chain, Vec3 target);

// Where a point that was fixed to a bone at first is now.
Vec3 chain_carry(const Chain *chain, size_t bone, Vec3 start);
