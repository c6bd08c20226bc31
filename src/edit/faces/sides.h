// What becomes of faces when the edges and nodes under them change. All work within the open step, on shown faces.
#pragma once

#include "base/containers/index_set.h"
#include "edit/session/member.h"

// Cuts each face on an edge in two, at a new node that is h of the way from `a` to `b`.
void sides_insert_node(History *history, uint32_t a, uint32_t b, uint32_t node, double h);

// A node's two neighbours along the rim of its faces. False unless it has just two.
bool sides_rim_neighbours(const Scene *scene, uint32_t node, uint32_t neighbours[2]);

// A side on the rim, which only that face has.
typedef struct {
    uint32_t face, nodes[2];
} RimSide;

// Starts zeroed. Free `items`.
typedef struct {
    RimSide *items;
    size_t count, capacity;
} RimSides;

// Lists the rim's sides between two nodes of a set, each once. False when out of memory.
bool sides_find_rim(const Scene *scene, const IndexSet *nodes, RimSides *rim);

// Adds two faces like the side's own, between two nodes and two new ones. The `ends` are the side's, or their twins.
void sides_add_quad(History *history, RimSide side, const uint32_t ends[2], const uint32_t tips[2]);
