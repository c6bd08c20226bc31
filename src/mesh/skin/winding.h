// How many times a closed mesh encloses a point. A skin in a pose passes through itself, so that may be more than once.
#pragma once

#include "geom/tree.h"

// Fill in the first three, with the tree zeroed.
typedef struct {
    const Vec3 *positions;
    uint32_t (*triangles)[3];
    uint32_t triangle_count;
    Tree tree;
} Winding;

// Call it whenever the positions have changed. False when out of memory; release it either way.
bool winding_update(Winding *winding);
void winding_release(Winding *winding);

int winding_number(const Winding *winding, Vec3 p);
