#include "mesh/grid/region.h"

#include "base/allocate.h"

#define ROUNDING_MARGIN 1e-4 // in cells, so that rounding cannot lose a grid point on a region's face

bool region_whole(const Grid *grid, Region *whole)
{
    int32_t half = BLOCK_SIDE;
    while (half < grid->reach)
        half *= 2;
    LocalPart *parts = allocate_resized(NULL, grid->shape->part_slots, sizeof *parts);
    if (!parts)
        return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < grid->shape->part_slots; i++)
        if (grid->shape->parts[i].alive)
            parts[count++] = local_part_of(grid->shape, i);
    // Neighbouring regions must round alike at shared points, so terms of the blend that cancel are not removed.
    *whole = (Region){{-half, -half, -half}, 2 * half, local_field_of(grid->shape, parts, count, false)};
    return true;
}

bool region_octant(const Region *parent, int octant, Region *child)
{
    *child = (Region){.side = parent->side / 2};
    for (int axis = 0; axis < 3; axis++)
        child->low[axis] = parent->low[axis] + (octant >> axis & 1) * child->side;
    double half = 0.5 * child->side, reach = half + ROUNDING_MARGIN;
    Extent extent = {.center = {child->low[0] + half, child->low[1] + half, child->low[2] + half},
                     .half = {reach, reach, reach}};
    LocalPart *parts_buffer = allocate_resized(NULL, parent->field.count, sizeof *parts_buffer);
    bool ok = parts_buffer && local_field_narrow(&parent->field, &extent, parts_buffer, &child->field);
    if (!ok || !local_field_may_cross(&child->field)) {
        free(parts_buffer);
        *child = (Region){0};
    }
    return ok;
}
