// What `info` says of a scene's parts: its groups, planes and SWC types, and the way to its roots.
#pragma once

#include "scene.h"

typedef struct {
    uint32_t segments, lone_nodes;
    double length;
} GroupTotals;

typedef struct {
    int32_t type;
    double length;
} TypeLength;

// Starts zeroed.
typedef struct {
    GroupTotals *groups; // by slot
    TypeLength *types;   // by rising type; none unless a node has a type. A segment has the type of its child.
    size_t type_count, type_capacity;
    double max_root_distance;
} InfoParts;

// False when out of memory. Release them either way.
bool info_parts_measure(InfoParts *parts, const Scene *scene);
void info_parts_release(InfoParts *parts);

void info_parts_print_text(const InfoParts *parts, const Scene *scene);
// Further fields of an object, each after a comma.
void info_parts_print_json(const InfoParts *parts, const Scene *scene);
