#include "block.h"

#include "allocate.h"
#include "field.h"

#define END_MARGIN (1.0 / 32) // keeps vertices off the grid points, where triangles would shrink to nothing
#define ROOT_TOLERANCE 1e-4   // in cells
enum { MAX_ROOT_STEPS = 24 };

typedef double BlendSums[BLOCK_POINTS][BLOCK_POINTS][BLOCK_POINTS];

static Vec3 point_of(const Block *block, int x, int y, int z)
{
    return (Vec3){block->low[0] + x, block->low[1] + y, block->low[2] + z};
}

// Taking one part at a time, over its own box, costs far less than every part at every point where parts are crowded.
static void sample_part(const Shape *shape, const Part *part, Block *block, BlendSums sums)
{
    Box reach = region_reach_of(shape, part);
    int first[3], last[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = (int)max_of(0, ceil(vec3_component(reach.low, axis)) - block->low[axis]);
        last[axis] = (int)min_of(BLOCK_SIDE, floor(vec3_component(reach.high, axis)) - block->low[axis]);
    }
    for (int z = first[2]; z <= last[2]; z++)
        for (int y = first[1]; y <= last[1]; y++)
            for (int x = first[0]; x <= last[0]; x++) {
                if (block->inside[z][y] >> x & 1)
                    continue;
                Vec3 p = point_of(block, x, y, z);
                double distance = capsule_distance(p, &part->capsule);
                if (distance < 0)
                    block->inside[z][y] |= (uint8_t)(1 << x);
                else if (distance < shape->blend)
                    sums[z][y][x] += blend_term(p, part, distance, shape->blend);
            }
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
    BlendSums sums = {0};
    for (uint32_t i = 0; i < region->count; i++)
        sample_part(grid->shape, &grid->shape->parts[region->parts[i]], &block, sums);
    for (int z = 0; z < BLOCK_POINTS; z++)
        for (int y = 0; y < BLOCK_POINTS; y++)
            for (int x = 0; x < BLOCK_POINTS; x++)
                block.inside[z][y] |= (uint8_t)((sums[z][y][x] > 1) << x); // where blend_field is negative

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
    uint32_t *parts; // those that matter along it
    uint32_t count;
} Edge;

// Where the field changes sign, from 0 to 1: false position, with the Illinois rule to keep both ends moving.
static double find_crossing(const Shape *shape, const Edge *edge)
{
    double old_t = 0, old_value = field_among(shape, edge->parts, edge->count, edge->start);
    double t = 1, value = field_among(shape, edge->parts, edge->count, vec3_add(edge->start, edge->direction));
    if ((old_value < 0) == (value < 0)) // One end is on the surface, to within rounding.
        return fabs(value) < fabs(old_value);
    for (int step = 0; step < MAX_ROOT_STEPS && fabs(value) > ROOT_TOLERANCE; step++) {
        double next_t = mix(t, old_t, value / (value - old_value));
        double next_value =
            field_among(shape, edge->parts, edge->count, vec3_step(edge->start, edge->direction, next_t));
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

static void gather_edge_parts(const Shape *shape, const Region *region, Edge *edge)
{
    Vec3 middle = vec3_step(edge->start, edge->direction, 0.5);
    edge->count = 0;
    for (uint32_t i = 0; i < region->count; i++)
        if (capsule_distance(middle, &shape->parts[region->parts[i]].capsule) < shape->blend + 0.5 + ROOT_TOLERANCE)
            edge->parts[edge->count++] = region->parts[i];
}

bool block_find_vertices(const Grid *grid, const Region *region, const Block *block, Vec3 *vertices)
{
    Edge edge = {.parts = allocate_resized(NULL, region->count, sizeof *edge.parts)};
    if (!edge.parts)
        return false;
    for (int axis = 0; axis < 3; axis++) {
        edge.direction = (Vec3){axis == 0, axis == 1, axis == 2};
        for (int cell = 0; cell < BLOCK_CELLS; cell++) {
            if (!(block->crossed[axis] >> cell & 1))
                continue;
            edge.start = point_of(block, cell & 3, cell >> 2 & 3, cell >> 4);
            gather_edge_parts(grid->shape, region, &edge);
            double t = clamp(find_crossing(grid->shape, &edge), END_MARGIN, 1 - END_MARGIN);
            *vertices++ = vec3_step(edge.start, edge.direction, t);
        }
    }
    free(edge.parts);
    return true;
}
