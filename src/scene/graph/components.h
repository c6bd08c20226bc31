// The connected components of a scene, which the manual calls pieces.
#pragma once

#include "scene/scene.h"

typedef struct {
    uint32_t *piece_of; // by node slot: pieces count from 0 in order of their first nodes; NO_INDEX for a removed node
    bool *closes_cycle; // by segment slot: earlier segments join its nodes already. The others are a spanning forest.
    uint32_t piece_count, cycle_count;
} Components;

// Segments and faces connect their nodes, and only segments close cycles. If `joins` is not NULL, only the segments
// that it accepts connect, and no face does. False when out of memory. Release the components either way.
bool components_find(Components *components, const Scene *scene, bool (*joins)(const Scene *scene, uint32_t segment));
// The same, by the segments and faces that are solid (see solids.h).
bool components_find_solid(Components *components, const Scene *scene);
void components_release(Components *components);
