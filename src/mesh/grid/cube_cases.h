// The triangles in one grid cube, for each way that its corners can be inside or outside.
#pragma once

#include <stdint.h>

// A corner is x + 2y + 4z. An edge is 8 * axis + the corner at its low end.
enum { CUBE_EDGE_NUMBERS = 24, CUBE_MAX_TRIANGLES = 5 };

typedef struct {
    uint8_t count;
    uint8_t edges[CUBE_MAX_TRIANGLES][3]; // where each triangle's vertices are, anticlockwise from outside the solid
} CubeCase;

// Indexed by one bit for each corner that is inside. Inside corners are joined only along the cube's edges, and cubes
// that share a face always agree, so the triangles of a whole grid are a closed manifold.
void cube_cases_build(CubeCase cases[256]);
