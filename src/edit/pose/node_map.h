// A hash map that numbers nodes 0, 1, 2 and so on as they are added, so that a search can keep its data in small
// arrays. Unlike an array by node, it costs nothing for the rest of the scene.
#pragma once

#include "base/containers/index_table.h"
#include "scene/scene.h"

// Starts zeroed.
typedef struct {
    uint32_t *nodes; // by number
    size_t count, capacity;
    IndexTable table;
} NodeMap;

// A node's number, or NO_INDEX.
uint32_t node_map_find(const NodeMap *map, uint32_t node);

// Gives the next number to a node that has none. False when out of memory.
bool node_map_add(NodeMap *map, uint32_t node);

void node_map_release(NodeMap *map);
