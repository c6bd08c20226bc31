// Dividing space into boxes that each touch a few thousand faces.
#pragma once

#include "base/containers/u32_list.h"
#include "mesh/work_mesh.h"

typedef struct {
    Box bounds;    // neighbouring cells are the gap apart
    U32List faces; // all that come within the gap of it, in the mesh's order
} KdCell;

typedef struct {
    KdCell *kd_cells;
    size_t count, capacity;
} Partition;

typedef struct {
    double gap;
    uint32_t seed;       // for the seams between cells
    uint8_t done;        // a cell is left out if all of its faces have these flags
    uint32_t most_faces; // in a cell, unless most of them would lie on a seam
    double elbow_room;   // of a face's size: how far from it a seam should be, to leave its neighbours free as well
} PartitionOptions;

// False when out of memory; release the partition either way.
bool partition_build(Partition *partition, const WorkMesh *mesh, PartitionOptions options);
void partition_release(Partition *partition);
