// The places where a scene has a node, hidden or not, as the cells of a fine hash grid.
#pragma once

#include "base/containers/index_table.h"
#include "scene/scene.h"

// Set the first three fields, and release `table` afterwards.
typedef struct {
    const Scene *scene;
    double cell_size; // far above rounding error, and far below any distance that matters
    bool by_radius;   // a place is occupied only by a node of the same radius
    IndexTable table;
} Occupancy;

// False when out of memory.
bool occupancy_fill(Occupancy *occupancy);

bool occupancy_has(const Occupancy *occupancy, Vec3 position, double radius);
bool occupancy_same_cell(const Occupancy *occupancy, Vec3 a, Vec3 b);
