// How wide a blend a shape can afford. A wide blend makes every part a neighbour of thousands.
#pragma once

#include "shape.h"

// Two parts are neighbours when their surfaces come within twice the blend distance.
enum {
    BLEND_MAX_NEIGHBOURS = 2000,         // of one part, itself included: a shader must get through them at every step
    BLEND_MAX_ALL_NEIGHBOURS = 64000000, // of all parts together, which is 256 MB of lists
};

// False, with an error that names a blend that fits, when the shape's own blend is over the budget.
bool blend_budget_check(const Shape *shape, Error *error);

// `wanted` if that blend fits the budget, and otherwise about the widest that does.
double blend_budget_limit(const Shape *shape, double wanted);
