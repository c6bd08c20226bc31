// The field sampled in one of the smallest regions: which grid points are inside, and where the surface crosses.
#pragma once

#include "mesh/grid/region.h"

enum { BLOCK_POINTS = BLOCK_SIDE + 1, BLOCK_CELLS = BLOCK_SIDE * BLOCK_SIDE * BLOCK_SIDE };

// A block owns the three edges that leave the low corner of each of its cells. Cell (x, y, z) is number x + 4y + 16z.
typedef struct {
    int32_t low[3];
    uint64_t crossed[3];                        // by axis, a bit for each cell whose edge has a vertex
    uint8_t inside[BLOCK_POINTS][BLOCK_POINTS]; // by z and y, a bit for each x
    uint16_t triangle_count;
    uint32_t first_vertex, first_triangle; // for the caller to set
} Block;

// Neighbours always agree about the points that they share.
Block block_sample(const Grid *grid, const Region *region);

// Which of the grid's cube cases a cell is.
int block_case(const Block *block, int cell);

// Vertices are numbered by axis and then by cell.
uint32_t block_vertex_count(const Block *block);
uint32_t block_vertex_number(const Block *block, int axis, int cell);

// Finds the vertices, each strictly between the ends of its edge. False when out of memory.
bool block_find_vertices(const Region *region, const Block *block, Vec3 *vertices);
