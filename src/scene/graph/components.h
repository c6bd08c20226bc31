// The connected components of a scene, which the manual calls pieces.
#pragma once

#include "scene/scene.h"

typedef struct {
    uint32_t *piece_of; // by node slot: pieces count from 0 in order of their first nodes; NO_INDEX for a removed node
    bool *closes_cycle; // by segment slot: earlier segments join its nodes already. The others are a spanning forest.
    uint32_t piece_count, cycle_count;
} Components;

// Only the live segments for which `joins` is true connect their nodes; NULL stands for all. False when out of memory.
// Release the components either way.
bool components_find(Components *components, const Scene *scene, bool (*joins)(const Scene *scene, uint32_t segment));
void components_release(Components *components);
