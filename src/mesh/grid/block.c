#include "mesh/grid/block.h"

#include "base/allocate.h"

#define END_MARGIN (1.0 / 32) // keeps vertices off the grid points, where triangles would shrink to nothing
#define ROOT_TOLERANCE 1e-4   // in cells
enum { MAX_ROOT_STEPS = 24, FEW_PARTS = 3 };

static Vec3 point_of(const Block *block, int x, int y, int z)
{
    return (Vec3){block->low[0] + x, block->low[1] + y, block->low[2] + z};
}

int block_case(const Block *block, int cell)
{
    int x = cell & 3, y = cell >> 2 & 3, z = cell >> 4;
    return (block->inside[z][y] >> x & 3) | (block->inside[z][y + 1] >> x & 3) << 2 |
           (block->inside[z + 1][y] >> x & 3) << 4 | (block->inside[z + 1][y + 1] >> x & 3) << 6;
}

Block block_sample(const Grid *grid, const Region *region)
{
    Block block = {.low = {region->low[0], region->low[1], region->low[2]}};
    local_field_signs(&region->field, point_of(&block, 0, 0, 0), block.inside);

    for (int cell = 0; cell < BLOCK_CELLS; cell++) {
        int corners = block_case(&block, cell);
        block.triangle_count += grid->cases[corners].count;
        for (int axis = 0; axis < 3; axis++)
            block.crossed[axis] |= (uint64_t)((corners ^ corners >> (1 << axis)) & 1) << cell;
    }
    return block;
}

static uint32_t count_bits(uint64_t bits)
{
    return (uint32_t)__builtin_popcountll(bits);
}

uint32_t block_vertex_number(const Block *block, int axis, int cell)
{
    uint32_t number = count_bits(block->crossed[axis] & ((UINT64_C(1) << cell) - 1));
    for (int earlier = 0; earlier < axis; earlier++)
        number += count_bits(block->crossed[earlier]);
    return number;
}

uint32_t block_vertex_count(const Block *block)
{
    return count_bits(block->crossed[0]) + count_bits(block->crossed[1]) + count_bits(block->crossed[2]);
}

typedef struct {
    Vec3 start, direction;
    LocalField field; // along it
} Edge;

// Where the field changes sign, from 0 to 1: false position, with the Illinois rule to keep both ends moving.
static double find_crossing(const Edge *edge)
{
    double old_t = 0, old_value = local_field_at(&edge->field, edge->start);
    double t = 1, value = local_field_at(&edge->field, vec3_add(edge->start, edge->direction));
    if ((old_value < 0) == (value < 0)) // One end is on the surface, to within rounding.
        return fabs(value) < fabs(old_value);
    for (int step = 0; step < MAX_ROOT_STEPS && fabs(value) > ROOT_TOLERANCE; step++) {
        double next_t = mix(t, old_t, value / (value - old_value));
        double next_value = local_field_at(&edge->field, vec3_step(edge->start, edge->direction, next_t));
        if ((next_value < 0) == (value < 0)) {
            old_value /= 2;
        } else {
            old_t = t;
            old_value = value;
        }
        t = next_t;
        value = next_value;
    }
    return t;
}

bool block_find_vertices(const Region *region, const Block *block, Vec3 *vertices)
{
    LocalPart *parts_buffer = allocate_resized(NULL, region->field.count, sizeof *parts_buffer);
    bool ok = parts_buffer != NULL;
    for (int axis = 0; axis < 3; axis++) {
        for (int cell = 0; ok && cell < BLOCK_CELLS; cell++) {
            if (!(block->crossed[axis] >> cell & 1))
                continue;
            Edge edge = {
                point_of(block, cell & 3, cell >> 2 & 3, cell >> 4), {axis == 0, axis == 1, axis == 2}, region->field};
            Vec3 half = vec3_scale(edge.direction, 0.5 + ROOT_TOLERANCE);
            if (region->field.count > FEW_PARTS)
                ok = local_field_narrow(&region->field,
                                        &(Extent){vec3_step(edge.start, edge.direction, 0.5), half, true}, parts_buffer,
                                        &edge.field);
            *vertices++ =
                vec3_step(edge.start, edge.direction, clamp(find_crossing(&edge), END_MARGIN, 1 - END_MARGIN));
        }
    }
    free(parts_buffer);
    return ok;
}
