// Breaks a chain of paint into a piece for each segment or face that it lies over.
//
// A loose piece rides on the one solid that it lies deepest in (scene/poses/resting.h), so a whole chain would slide
// off a limb that bends. Each piece ends just short of where another solid is as deep, which leaves its carrier in no
// doubt.
#pragma once

#include "field/shape/shape.h"

typedef struct {
    Vec3 center;
    double radius;
    bool starts_piece;
} Dab;

typedef struct {
    Dab *items;
    size_t count, capacity;
    bool failed; // out of memory
} Dabs;

void dabs_append(Dabs *dabs, Dab dab);

// The chain must not be empty, and may stray from the surface by `tolerance`. The caller frees the result's items.
Dabs paint_pieces(const Shape *shape, const Dabs *chain, double tolerance);
