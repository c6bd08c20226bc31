// A chain is an unbranched run of segments. From their positions along it, the search can tell that a whole subtree
// holds only joints. Otherwise a tube with n segments per radius would cost n² tests for each radius of its length.
#pragma once

#include "contact/search/segment_tree.h"
#include "geom/pair.h"

// One proxy, or all the proxies below a node of their tree.
typedef struct {
    Box axes;
    double start, end; // along the chain; the difference of two such values is never less than the path between them
    double thinnest, thickest;
    uint32_t chain;   // NO_INDEX unless there is just one
    uint32_t cluster; // likewise; a cluster is a connected set of zero-length segments
} ChainRange;

// Valid while the proxies do not change.
typedef struct {
    const SegmentTree *segments;
    PairRules rules;
    struct ChainPosition *positions; // by proxy
    ChainRange *below;               // by tree node; NULL when too few segments are short for this to pay
} ChainBounds;

// False when out of memory. Release it either way.
bool chain_bounds_build(ChainBounds *chains, const Scene *scene, const SegmentTree *segments, PairRules rules);
void chain_bounds_release(ChainBounds *chains);

// Passes over subtrees that cannot hold a contact with a proxy, because anything there that it touches is a joint.
SubtreeFilter chain_bounds_filter(const ChainBounds *chains);
