// Colours the hits in tiles that have more paint than a shader should go through. There a march writes its depth in
// place of a colour (LEFT_TO_HOST in shaders/march/hit.glsl). The host reads those pixels back, and asks the field,
// whose tree finds the few parts near each hit. So paint is right at any density.
#pragma once

#include "render/gl/device/target.h"
#include "render/scene/shader_view.h"

// Starts zeroed, and keeps its memory from pass to pass.
typedef struct {
    Tile pixels;
    U32List words; // of those pixels, two each, once they have been read
    U32List hits;  // the ones to colour, counted within `pixels`
    size_t done;   // of the hits
} CrowdedPaint;

// Call this before the marches, with their G-buffer bound. It clears those pixels, of which there may be none.
void crowded_paint_start(CrowdedPaint *paint, Tile pixels, const Camera *camera);

// After the marches: does a few milliseconds of the work, and at its end writes the colours. False when out of memory.
bool crowded_paint_continue(CrowdedPaint *paint, const Shape *shape, const ShaderView *view, const Target *target);

static inline bool crowded_paint_is_over(const CrowdedPaint *paint)
{
    return paint->done == paint->hits.count;
}

void crowded_paint_release(CrowdedPaint *paint);
