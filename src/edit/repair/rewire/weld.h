// Which points count as one.
//
// Greedy clustering: points are taken in turn, and each that is still free claims the free ones within reach. So no
// point moves further than the reach, and a finely sampled curve is thinned out. Joining all close pairs would shrink
// it to a point.
#pragma once

#include "edit/repair/rewire/scope.h"
#include "geom/tree.h"

// The nodes of a scope's segments and faces, in a BVH. Starts zeroed but for the scope; release `tree`.
typedef struct {
    const RepairScope *scope;
    Tree tree;
} NodeTree;

// Takes in the nodes that are new to it. None may have moved. False when out of memory.
bool node_tree_update(NodeTree *nodes);

// NO_INDEX when none is within reach.
uint32_t node_tree_nearest(const NodeTree *nodes, Vec3 point, double reach);

// Of two nodes that become one, whether `a` stays. A soma wins, then a node that parts outside the scope need, then
// the greater radius, the greater degree, and the lower index.
bool weld_prefers(const RepairScope *scope, uint32_t a, uint32_t b);

// `into` is by node, and must start as the identity. It receives the node that each is welded to. False when out of
// memory.
bool weld_nodes(const NodeTree *nodes, double reach, uint32_t *into);

typedef struct {
    Vec3 position;
    double reach;
} WeldPoint;

// The same for plain points, where the earlier stays.
bool weld_points(const WeldPoint *points, uint32_t count, uint32_t *into);
