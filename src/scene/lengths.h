// A scene's length, by group and by SWC type, as its saved file has it.
#pragma once

#include "scene/scene.h"

typedef struct {
    uint32_t segments, faces, lone_nodes;
    double length;
} GroupTotals;

typedef struct {
    int32_t type;
    double length;
} TypeLength;

// Starts zeroed.
typedef struct {
    double total;
    GroupTotals *groups; // by slot
    TypeLength *types;   // by rising type; none unless a node has a type. A segment has the type of its child.
    size_t type_count, type_capacity;
} Lengths;

// False when out of memory. Release them either way.
bool lengths_find(Lengths *lengths, const Scene *scene);
void lengths_release(Lengths *lengths);
