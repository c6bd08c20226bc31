// Dividing space into boxes that each touch a few thousand faces.
#pragma once

#include "base/containers/u32_list.h"
#include "mesh/remesh/patch.h"

typedef struct {
    Box room;      // rooms are the gap apart
    U32List faces; // all that come within the gap of it, in the mesh's order
} KdCell;

typedef struct {
    KdCell *kd_cells;
    size_t count, capacity;
} Partition;

// Each `seed` puts the seams somewhere else. False when out of memory; release it either way.
bool partition_build(Partition *partition, const Surfacing *mesh, double gap, uint32_t seed);
void partition_release(Partition *partition);
