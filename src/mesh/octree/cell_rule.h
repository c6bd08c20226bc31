// Decides whether a cell of the octree is small enough to contour.
#pragma once

#include "mesh/octree/octree.h"

typedef struct {
    CellKind kind;    // CELL_BRANCH if it must be divided
    double tolerance; // the most that any surface in it is allowed
    double thickness; // of the thinnest wall or gap in it whose sides are parallel; infinite if there is none
} CellVerdict;

// The field must have been narrowed to the cube, and may cross zero there.
CellVerdict cell_rule(const Octree *octree, const LocalField *field, Cube cube);
