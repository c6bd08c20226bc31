// Removes vertices by collapsing them into a neighbour, for as long as the mesh stays near the surface.
#pragma once

#include "mesh/remesh/fan.h"

// The most that an edge may sag, over the tolerance. It is above 1 because fitting then centres the faces on the
// surface.
#define MOST_SAG 1.35

// Orders the edits. It is 0 along a tube, but for a little that makes short edges go first, so tubes get long faces.
static inline double edge_cost(double sag, double length, double cell)
{
    return fabs(sag) + 0.1 * length / cell;
}

// Tries once to remove each pending vertex that has an edge of at most this cost. Returns how many went.
uint32_t collapse_pass(Patch *patch, double most_cost);
