// The part of `info` that lists volumes, groups, planes, SWC types and the greatest distance from a root.
#pragma once

#include "field/volume/solid_size.h"
#include "scene/lengths.h"

// Starts zeroed.
typedef struct {
    Lengths lengths;
    double max_root_distance;
    SolidSize whole, *group_sizes; // in the groups' order; NULL unless volumes were asked for
} InfoParts;

// False when out of memory. Release them either way.
bool info_parts_measure(InfoParts *parts, const Scene *scene);
// Rounds to the digits that mean something. Without `by_group`, the groups get zeros.
bool info_parts_measure_volumes(InfoParts *parts, const Shape *shape, bool by_group, Error *error);
void info_parts_release(InfoParts *parts);

void info_parts_print_text(const InfoParts *parts, const Scene *scene);
// Further fields of an object, each after a comma.
void info_parts_print_json(const InfoParts *parts, const Scene *scene);
