// The OpenGL calls that draw a pass's batch.
#pragma once

#include "render/gl/march/marcher.h"

void batch_draw_init(Marcher *marcher);

// Binds the pass's target, with the depth test and the blending that its output needs.
bool batch_bind_target(Marcher *marcher, Error *error);

// Whether the batch's items are small squares of the picture. Then a strip is a share of the items, and not of the
// rows.
static inline bool batch_is_in_squares(const Marcher *marcher)
{
    return marcher->phase == PHASE_CELLS || marcher->phase == PHASE_PATCHES;
}

// Draws the next of the batch's strips.
bool batch_draw(Marcher *marcher, const Shape *shape, Error *error);

// Runs the current program at every pixel.
void draw_screen(const Marcher *marcher);
