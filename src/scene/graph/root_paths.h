// The shortest paths along the skeleton, from each piece's root or from one chosen node.
#pragma once

#include "scene/scene.h"

// Starts zeroed. The arrays are by node slot.
typedef struct {
    double *distances; // infinite for a node that was not reached
    uint32_t *orders;  // the branch order: 1 up to the first branch point after the root, 2 up to the next, and so on
    uint32_t *roots;   // NO_INDEX for a node that was not reached
    uint32_t node_slots;
} RootPaths;

// From the root of every piece (see root_rank.h). False when out of memory. Release the paths either way.
bool root_paths_find(RootPaths *paths, const Scene *scene);

// The length of the shortest path between two nodes: infinite when there is none, and NaN when out of memory.
double root_paths_between(const Scene *scene, uint32_t from, uint32_t to);

void root_paths_release(RootPaths *paths);
