// The segments at hubs, filed by direction. Two segments from one node can only overlap, and only if they leave it the
// same way, so a fan of n spokes need not cost n² tests.
#pragma once

#include "segment_tree.h"

// Starts zeroed. It is good for as long as the rods do not change.
typedef struct {
    const Rods *rods;
    double tolerance;
    RodList ends; // twice a rod's index, plus which of its ends is at the hub
    Tree tree;
} Spokes;

// False when out of memory. Release it either way.
bool spokes_build(Spokes *spokes, const Rods *rods, double tolerance);
void spokes_release(Spokes *spokes);

// Lists the later rods that may overlap this one, among those at the hub at one of its ends.
void spokes_find_alongside(const Spokes *spokes, uint32_t rod, uint32_t end, RodList *found);
