// Dividing space into boxes that each touch a few thousand faces.
#pragma once

#include "base/containers/u32_list.h"
#include "mesh/remesh/patch.h"

typedef struct {
    Box bounds;    // neighbouring cells are the gap apart
    U32List faces; // all that come within the gap of it, in the mesh's order
} KdCell;

typedef struct {
    KdCell *kd_cells;
    size_t count, capacity;
} Partition;

// The seams between cells depend on `seed`. False when out of memory; release the partition either way.
bool partition_build(Partition *partition, const WorkMesh *mesh, double gap, uint32_t seed);
void partition_release(Partition *partition);
