// A strand is a run of segments with no branch in it. Knowing how far along its strand each one lies, the search can
// tell that a whole subtree of rods is only joints, so a tube of n segments to a radius need not cost n² tests each.
#pragma once

#include "pair.h"
#include "segment_tree.h"

// One rod, or all the rods below a node of their tree.
typedef struct {
    Box axes;
    double start, end; // along the strand; the difference of two such values is never less than the path between them
    double thinnest, thickest;
    uint32_t strand; // NO_INDEX unless there is just one
    uint32_t clump;  // likewise; a clump is segments of length 0 that are joined, with branches or without
} Stretch;

// It is good for as long as the rods do not change.
typedef struct {
    const Rods *rods;
    PairRules rules;
    struct StrandPlace *places; // by rod
    Stretch *below;             // by tree node; NULL when too few segments are short for this to pay
} Strands;

// False when out of memory. Release it either way.
bool strands_build(Strands *strands, const Scene *scene, const Rods *rods, PairRules rules);
void strands_release(Strands *strands);

// Passes over subtrees that cannot hold a contact with a rod, because anything there that it touches is a joint.
RodShortcut strands_shortcut(const Strands *strands);
