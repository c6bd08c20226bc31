// The loose pieces of a scene, each with the narrowest gap between one of its nodes and a node of another piece.
//
// In a tracing, most close approaches are branches that merely pass each other. So there a gap must start at a root or
// a tip, and joins an axon to a dendrite only by the axon's root. It ends at a soma's surface rather than its centre. A
// piece that has no such gap gets its narrowest of any kind.
#pragma once

#include "scene/graph/root_paths.h"

typedef struct {
    uint32_t node, other; // in the loose piece, and in the piece nearest to it
    double width;
    uint32_t piece_nodes;
    bool other_leads; // the other piece has a soma and this has none, or else it is the larger
} PieceGap;

// Starts zeroed. Release `items` with free().
typedef struct {
    PieceGap *items; // narrowest first
    size_t count;
} Gaps;

// Every piece is loose but the main one: the largest, of those with a soma if any has one. Cut, paint and hidden groups
// take no part. `paths` are the scene's. False when out of memory or cancelled.
bool gaps_find(Gaps *gaps, const Scene *scene, const RootPaths *paths, Progress progress);
