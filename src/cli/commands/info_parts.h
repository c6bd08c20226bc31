// The part of `info` that lists groups, planes, SWC types and the greatest distance from a root.
#pragma once

#include "scene/lengths.h"

// Starts zeroed.
typedef struct {
    Lengths lengths;
    double max_root_distance;
} InfoParts;

// False when out of memory. Release them either way.
bool info_parts_measure(InfoParts *parts, const Scene *scene);
void info_parts_release(InfoParts *parts);

void info_parts_print_text(const InfoParts *parts, const Scene *scene);
// Further fields of an object, each after a comma.
void info_parts_print_json(const InfoParts *parts, const Scene *scene);
