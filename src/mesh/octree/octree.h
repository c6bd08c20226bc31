// An octree whose leaves are just small enough to show what the surface does in them (see cell_rule.h). Each leaf holds
// the few parts that shape the surface there, so it is also how the mesher samples the field quickly.
#pragma once

#include "mesh/accuracy.h"
#include "mesh/octree/cone_pack.h"
#include "mesh/octree/tubes.h"

enum { OCTREE_DEPTH = 30, MOST_UNION_PARTS = 256 };

typedef enum {
    CELL_BRANCH,
    CELL_OUTSIDE,
    CELL_INSIDE,
    CELL_SWEPT,   // all of its surface belongs to a swept tube
    CELL_SMOOTH,  // it has one smooth surface
    CELL_CREASED, // it may have creases
    CELL_THIN,    // it may have a wall or a gap that is thinner than itself
    CELL_TIGHT,   // or so thin that a mesh within the tolerance could pass through it
} CellKind;

// What a LocalField needs. Neighbouring cells with the same parts usually share one.
typedef struct {
    uint32_t count;
    uint16_t planes;
    bool is_sharp;        // as in LocalField
    const ConePack *pack; // or NULL
    LocalPart parts[];
} CellField;

typedef struct Branch {
    union {
        const struct Branch *branch;
        const CellField *field; // NULL in an empty cell
    } children[8];              // by x + 2y + 4z
    const CellField *field;     // for samples in its empty children; may be NULL
    uint32_t leaves;            // below it, that are to be contoured
    uint8_t kinds[8];
} Branch;

typedef struct {
    const Shape *shape;
    const Tubes *tubes;
    Accuracy accuracy;
    Cone *cones;
    const Branch *root; // NULL when there is no surface
    double half;        // the root is the cube within this of the origin; a power of two
    struct Arena *arenas;
} Octree;

typedef struct {
    Vec3 center;
    double half;
    int depth;
} Cube;

static inline Cube cube_child(Cube cube, int child)
{
    Vec3 toward = {child & 1 ? 1 : -1, child & 2 ? 1 : -1, child & 4 ? 1 : -1};
    return (Cube){vec3_step(cube.center, toward, 0.5 * cube.half), 0.5 * cube.half, cube.depth + 1};
}

typedef struct {
    const CellField *field; // in an empty cell, its parent's or NULL
    CellKind kind;
    int depth;
} Leaf;

// Whether the solid here is only the union of some parts, whose crossings with a line can all be found exactly.
static inline bool leaf_is_union(Leaf leaf)
{
    return leaf.field && leaf.field->is_sharp && leaf.field->count <= MOST_UNION_PARTS;
}

// Finds leaves, starting from the path to the last one. Each thread needs its own.
typedef struct {
    const Octree *octree;
    double scale;
    uint32_t at[3];
    int depth;
    const Branch *path[OCTREE_DEPTH + 1];
} Cursor;

static inline Cursor cursor_of(const Octree *octree)
{
    return (Cursor){octree, (1 << (OCTREE_DEPTH - 1)) / octree->half, .path = {octree->root}};
}

// A point on a border belongs to the leaf on its high side.
static inline Leaf cursor_find(Cursor *cursor, Vec3 p)
{
    const double middle = 1 << (OCTREE_DEPTH - 1), last = (1 << OCTREE_DEPTH) - 1;
    uint32_t x = (uint32_t)clamp(p.x * cursor->scale + middle, 0, last);
    uint32_t y = (uint32_t)clamp(p.y * cursor->scale + middle, 0, last);
    uint32_t z = (uint32_t)clamp(p.z * cursor->scale + middle, 0, last);
    uint32_t moved = (x ^ cursor->at[0]) | (y ^ cursor->at[1]) | (z ^ cursor->at[2]);
    int shared = __builtin_clz(moved | 1) - (32 - OCTREE_DEPTH),
        depth = shared < cursor->depth ? shared : cursor->depth;
    cursor->at[0] = x;
    cursor->at[1] = y;
    cursor->at[2] = z;
    for (const Branch *branch = cursor->path[depth];; cursor->path[++depth] = branch) {
        int bit = OCTREE_DEPTH - 1 - depth;
        uint32_t child = (x >> bit & 1) | (y >> bit & 1) << 1 | (z >> bit & 1) << 2;
        if (branch->kinds[child] != CELL_BRANCH) {
            const CellField *field = branch->children[child].field;
            cursor->depth = depth;
            return (Leaf){field ? field : branch->field, branch->kinds[child], depth + 1};
        }
        branch = branch->children[child].branch;
    }
}

static inline double leaf_size(const Octree *octree, Leaf leaf)
{
    return 2 * octree->half / (1 << leaf.depth);
}
