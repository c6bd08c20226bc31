// Which node of a piece is its root: the one that was set as such, or else the root of its tracing, or else its
// thickest, and of equals the oldest.
#pragma once

#include "scene/scene.h"

typedef struct {
    int standing;
    double radius;
    uint32_t node;
} RootRank;

RootRank root_rank_of(const Scene *scene, uint32_t node);

// Whether `a` has the better claim.
bool root_rank_is_above(RootRank a, RootRank b);
