// For march.c: the OpenGL calls that draw a pass's batch.
#pragma once

#include "march.h"

void batch_draw_init(Marcher *marcher);

// Binds the pass's target, with the depth test and the blending that its output needs.
bool batch_bind_target(Marcher *marcher, Error *error);

// Draws the next of the batch's strips.
bool batch_draw(Marcher *marcher, const Shape *shape, Error *error);
