// How closely a mesh must follow the surface. Lengths are in work units (see work_shape.h).
#pragma once

#include "geom/vec3.h"

typedef struct {
    double error;                  // the most, anywhere
    double solid_share, cut_share; // of the radius there
    double gap;                    // triangles this far apart cannot meet when they are rounded to floats
    double thinnest;               // the wall or gap that must not be lost
    double cell;                   // no cell is larger than this
    double search_error;           // cells are fine enough for this, so that a coarse mesh has the same topology
    double longest_edge;           // may be infinite
} Accuracy;

// How far the mesh may be from a surface of this radius.
static inline double accuracy_tolerance(const Accuracy *accuracy, double radius, bool is_cut)
{
    double share =
        is_cut ? clamp(accuracy->cut_share * radius, 0.2 * accuracy->error, accuracy->error) : accuracy->error;
    return max_of(min_of(share, accuracy->solid_share * radius), 2 * accuracy->gap);
}

// The largest cell whose triangles are mostly within the tolerance. A chord of length c sags by c² / (8 radius), and
// few of a cell's edges are longer than half of it. A tube holds an unbroken chain of the cells' corners and
// centres so long as its radius is more than half the diagonal of their faces.
static inline double accuracy_cell(const Accuracy *accuracy, double radius, bool is_cut)
{
    double tolerance = min_of(accuracy_tolerance(accuracy, radius, is_cut), accuracy->search_error);
    return min_of(1.12 * radius, 2.6 * sqrt(8 * radius * tolerance));
}
