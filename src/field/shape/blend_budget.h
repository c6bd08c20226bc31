// How wide a blend a shape can afford. A wide blend makes every part a neighbour of thousands.
#pragma once

#include "field/shape/shape.h"

// Two parts of a group are neighbours when their surfaces come within twice its blend distance.
enum {
    BLEND_MAX_NEIGHBOURS = 2000,         // of one part, itself included: a shader must get through them at every step
    BLEND_MAX_ALL_NEIGHBOURS = 64000000, // of all parts together
    BLEND_MAX_TANGLED_NEIGHBOURS = 8000000, // of long parts that cross many others, each with a bead of its own
};

// False, with an error that names a blend that fits, when the groups' own blends are over the budget. Where long
// segments make counting slow, both of these go by a sample.
bool blend_budget_check(const Shape *shape, Error *error);

// The same without the limit on tangles, which are slow to draw but come out right. Files are saved with such blends,
// so they must open.
bool blend_budget_check_to_open(const Shape *shape, Error *error);

// `wanted` if that blend fits the budget, and otherwise about the widest that does. It is tried on one of Shape.groups,
// or on all of them for NO_INDEX.
double blend_budget_limit(const Shape *shape, uint32_t group, double wanted);
