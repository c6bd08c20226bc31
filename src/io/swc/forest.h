// A scene as rooted trees, which is all that SWC can hold.
#pragma once

#include "scene/scene.h"

// The arrays have one entry for each slot of the scene, apart from `order`, which has one for each live node.
typedef struct {
    uint32_t *order;    // depth first, so parents come before their children
    uint32_t *parents;  // NO_INDEX for a root
    bool *closes_cycle; // of a segment that is in no tree, because earlier segments join its nodes already
    uint32_t cycle_count;
    uint32_t reversed_count; // of segments whose second node became the parent
} Forest;

// A scene that is a forest already keeps its directions, unless another node was set as the root. False when out of
// memory. Release it either way.
bool forest_build(Forest *forest, const Scene *scene);
void forest_release(Forest *forest);
