// Each node's distance along the segments to the root of its piece, and its branch order. The way crosses a face only
// where segments cannot reach, and that adds no length.
#pragma once

#include "scene/scene.h"

// Starts zeroed. The arrays are by node slot.
typedef struct {
    double *distances; // infinite for a removed node
    uint32_t *orders;  // the branch order: 1 up to the first branch point after the root, 2 up to the next, and so on
    uint32_t *roots;   // NO_INDEX for a removed node
    uint32_t node_slots;
} RootPaths;

// From the root of every piece (see roots.h). False when out of memory. Release the paths either way.
bool root_paths_find(RootPaths *paths, const Scene *scene);
void root_paths_release(RootPaths *paths);
