// How wide a blend a shape can afford. A wide blend makes every part a neighbour of thousands.
#pragma once

#include "shape.h"

// False, with an error that names a blend that fits, when the shape's own blend is over the budget.
bool blend_budget_check(const Shape *shape, Error *error);

// `wanted` if that blend fits the budget, and otherwise about the widest that does.
double blend_budget_limit(const Shape *shape, double wanted);
