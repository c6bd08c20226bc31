// Marching cubes (Lorensen and Cline, 1987), with its table derived: cut off the inside corners of each face, chain the
// cuts into loops, and fill each loop with triangles.
#include "mesh/grid/cube_cases.h"

#include "geom/vec3.h"

#include <assert.h>
#include <string.h>

enum { NO_EDGE = 255, MAX_LOOP = 12 };

static uint8_t edge_between(int a, int b)
{
    return (uint8_t)(8 * ((a ^ b) / 2) + (a & b));
}

// Links the edge at which each run of inside corners starts to the one at which it ends.
static void cut_face(int inside, int axis, int side, uint8_t *next)
{
    int base = side << axis, u = 1 << (axis + 2 - side) % 3, v = 1 << (axis + 1 + side) % 3;
    int corners[4] = {base, base + u, base + u + v, base + v}; // anticlockwise from outside the cube
    for (int first = 0; first < 4; first++) {
        int before = corners[(first + 3) % 4], last = first;
        if (inside >> before & 1 || !(inside >> corners[first] & 1))
            continue;
        while (inside >> corners[(last + 1) % 4] & 1)
            last++;
        next[edge_between(before, corners[first])] = edge_between(corners[last % 4], corners[(last + 1) % 4]);
    }
}

static double edge_middle(int edge, int axis)
{
    return edge / 8 == axis ? 0.5 : edge >> axis & 1;
}

// Infinite in a face of the cube, where the next cube might put the same diagonal and make it an edge of four
// triangles.
static double diagonal_cost(int a, int b)
{
    double length_sq = 0;
    for (int axis = 0; axis < 3; axis++) {
        double step = edge_middle(a, axis) - edge_middle(b, axis);
        if (step == 0 && a / 8 != axis)
            return INFINITY;
        length_sq += step * step;
    }
    return length_sq;
}

typedef struct {
    double cost;
    int apex; // of the triangle on the line from `first` to `last`
} Filling;

// The triangles between loop[first] and loop[last] that have the shortest diagonals.
static Filling best_filling(const uint8_t *loop, int first, int last)
{
    Filling best = {last - first < 2 ? 0 : INFINITY, 0};
    for (int apex = first + 1; apex < last; apex++) {
        double cost = best_filling(loop, first, apex).cost + best_filling(loop, apex, last).cost +
                      (apex > first + 1 ? diagonal_cost(loop[first], loop[apex]) : 0) +
                      (apex < last - 1 ? diagonal_cost(loop[apex], loop[last]) : 0);
        if (cost < best.cost)
            best = (Filling){cost, apex};
    }
    return best;
}

static void fill(CubeCase *cube, const uint8_t *loop, int first, int last)
{
    if (last - first < 2)
        return;
    Filling best = best_filling(loop, first, last);
    assert(isfinite(best.cost) && cube->count < CUBE_MAX_TRIANGLES);
    memcpy(cube->edges[cube->count++], (uint8_t[]){loop[first], loop[best.apex], loop[last]}, 3);
    fill(cube, loop, first, best.apex);
    fill(cube, loop, best.apex, last);
}

static CubeCase case_of(int inside)
{
    uint8_t next[CUBE_EDGE_NUMBERS];
    memset(next, NO_EDGE, sizeof next);
    for (int face = 0; face < 6; face++)
        cut_face(inside, face / 2, face % 2, next);

    CubeCase cube = {0};
    for (int start = 0; start < CUBE_EDGE_NUMBERS; start++) {
        uint8_t loop[MAX_LOOP];
        int length = 0;
        for (uint8_t edge = (uint8_t)start; next[edge] != NO_EDGE; length++) {
            loop[length] = edge;
            edge = next[edge];
            next[loop[length]] = NO_EDGE;
        }
        fill(&cube, loop, 0, length - 1);
    }
    return cube;
}

void cube_cases_build(CubeCase cases[256])
{
    for (int inside = 0; inside < 256; inside++)
        cases[inside] = case_of(inside);
}
