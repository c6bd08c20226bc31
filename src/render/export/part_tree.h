// A group's parts as the balanced tree of boxes that shaders/export/tree.glsl walks.
#pragma once

#include "render/export/part_graph.h"

typedef struct {
    int depth;  // it has 2 to this power of leaves, which share the group's parts evenly and in order
    Box *boxes; // by branch: the root is 1, and the children of n are 2n and 2n + 1
} PartTree;

// The least depth at which no leaf has more than `leaf_parts`.
int part_tree_depth(uint32_t part_count, uint32_t leaf_parts);

// Puts the group's parts in the tree's order. False when out of memory. Free the boxes either way.
bool part_tree_build(PartTree *tree, PartGraph *graph, const GraphGroup *group, int depth);

// How many parts are in the leaves that lie within `radius` of p.
uint32_t part_tree_count_near(const PartTree *tree, const GraphGroup *group, Vec3 p, double radius);
