// The root of a piece is the first of these that it has:
//   1. a node that was set as the root,
//   2. the root of its tracing, which is a node with an SWC type and no parent,
//   3. any other node.
// Among several of one kind it is the thickest, and of equals the oldest.
#pragma once

#include "scene/graph/components.h"

typedef enum { ROOT_BY_RADIUS, ROOT_OF_TRACING, ROOT_SET } RootKind;

// A node's claim to be the root.
typedef struct {
    RootKind kind;
    double radius;
    uint32_t node;
} RootRank;

RootRank root_rank_of(const Scene *scene, uint32_t node);

// Whether `a` has the better claim.
bool root_rank_is_above(RootRank a, RootRank b);

// The root of a node's piece, in time proportional to the piece. NO_INDEX when out of memory.
uint32_t root_of_piece(const Scene *scene, uint32_t node);

// Whether a node is the root of its piece. It stops at the first node with a better claim. False when out of memory.
bool root_is_at(const Scene *scene, uint32_t node);

// The root of each piece, by the piece's number. NULL when out of memory; release with free().
uint32_t *roots_find(const Scene *scene, const Components *components);

// A segment that leads to a node from a parent, or NO_INDEX. In a tracing a node has at most one.
uint32_t segment_from_parent(const Scene *scene, uint32_t node);

bool is_root_of_tracing(const Scene *scene, uint32_t node);
