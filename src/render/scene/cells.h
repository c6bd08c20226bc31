// An octree of the field, for all that capsules and fillets cannot draw: crowded blends, soft groups, what cuts leave,
// blended slabs, and parts too large for floats. Each cell lists the few parts that shape the surface in it.
//
// A cell is built when a pass first visits it, and kept until an edit comes near. So only what is on screen is built,
// and only as finely as it is seen.
#pragma once

#include "render/scene/clusters.h"
#include "render/scene/part_rows.h"

typedef struct {
    Vec3 center;
    double half; // of its side
} Cube;

// Cells overlap by this factor, so that rounding opens no cracks between them.
#define CELL_OVERLAP 1.01

typedef struct Cell Cell;
struct Cell {
    Cell *children[8];      // NULL where there is nothing to draw
    uint8_t known;          // a bit for each child that is up to date
    uint8_t solid;          // and for each that is NULL only because it is solid throughout
    bool is_listed;         // false when there are too many parts to list, and then `field` means nothing
    bool needs_field_march; // it holds some of a carved or oversized part, which nothing else draws
    bool has_cut, has_slab;
    double blend; // the widest among its parts
    Vec3 gradient;
    double gradient_spread; // throughout the cell, the field's gradient is within this of `gradient`
    LocalField field;
    U32List packed; // the field as the shader reads it, once it has been drawn
    FieldRows rows;
    uint8_t skin_bits; // the packed field's rounding error is under 2^-skin_bits of its half side
};

// Starts zeroed.
typedef struct {
    Cell top; // its first child is the root
    Cube cube;
    U32List with_cells; // the clusters that have a part that needs cells
    size_t bytes;       // allocated since the cells were last emptied
    double work;        // parts looked at so far
    bool failed;        // out of memory

    // As of cells_update.
    const Clusters *clusters;
    const Shape *shape;
    LocalPart *scratch; // for a new cell's list
    size_t scratch_capacity;
} Cells;

// Invalidates the cells near the clusters' changes. Call it before each pass.
void cells_update(Cells *cells, Clusters *clusters, const Shape *shape);
void cells_release(Cells *cells);

static inline Cube cube_octant(Cube cube, int octant)
{
    double half = 0.5 * cube.half;
    return (Cube){vec3_add(cube.center, box_corner((Box){{-half, -half, -half}, {half, half, half}}, octant)), half};
}

// Returns a child, building it if need be. `cube` is the child's. NULL when it has nothing to draw, or on failure.
// A cell that is solid throughout shows only where rays start in it, so it is built only `even_if_solid`.
Cell *cells_child(Cells *cells, Cell *parent, int octant, Cube cube, bool even_if_solid);

// Frees what is below a cell, if the cells are over their memory budget.
void cells_trim(Cells *cells, Cell *cell);
