// The true distance to the surface. The field over its slope gives the distance to one smooth surface, which is too
// little where the nearest point of that is buried or cut away. Under a narrow gap, or beyond a knife edge, the nearest
// crease can be many times as far.
#pragma once

#include "mesh/octree/probe.h"

typedef struct {
    double distance; // negative inside, and infinite far from the surface
    Vec3 gradient;   // of the distance, with length 1
    double tolerance, curvature;
    uint32_t source;    // differs across a crease
    int8_t convex_sign; // 1 on a solid and -1 on a cut: the distance times this curves up from its tangent
    bool is_tight;      // near a thin wall or gap
} Nearest;

// A search from p, so a nearer point can exist on another sheet of the surface. Where the estimate alone shows that p
// is well within the tolerance, it stands for the distance.
Nearest nearest_find(Cursor *cursor, Vec3 p);
