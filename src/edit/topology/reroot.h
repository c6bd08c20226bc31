// Keeps segments pointing from parent to child while branches are cut off and joined on, so that a repaired tracing is
// still a tree with its soma at the root.
#pragma once

#include "base/containers/index_set.h"
#include "edit/history/history.h"

// Gets two nodes ready to be joined, and returns the one that should be the parent. When they are in different trees,
// the tree of the other node is turned to hang from that node.
uint32_t reroot_prepare_join(History *history, uint32_t a, uint32_t b);

// For a node that has just lost its parent. If its branch is also attached elsewhere, turns it to hang from there.
void reroot_rehang(History *history, uint32_t orphan);

// Turns a tree to hang from one of its nodes.
void reroot_at(History *history, uint32_t node);

// For many joins at once. Before them, find the somata that are roots. After them, each piece of a tracing gets one of
// those for its root, or else its earliest root, and its other trees are turned to hang from where they are attached.
void reroot_find_somata(const Scene *scene, IndexSet *somata);
void reroot_all(History *history, const IndexSet *somata);
