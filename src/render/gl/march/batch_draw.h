// The OpenGL calls that draw a pass's batch.
#pragma once

#include "render/gl/march/march_pass.h"
#include "render/gl/march/shape_cache.h"

// Binds the pass's target, with the depth test and the blending that its output needs.
bool batch_bind_target(const MarchPass *pass, Error *error);

// Whether the batch's items are small squares of the picture. Then a strip is a share of the items, and otherwise a
// share of the picture's rows.
static inline bool batch_is_in_squares(const MarchPass *pass)
{
    return pass->phase == PHASE_CELLS || pass->phase == PHASE_PATCHES;
}

// Draws the batch's next strip.
bool batch_draw(MarchPass *pass, Device *device, const ShapeCache *cache, Error *error);
