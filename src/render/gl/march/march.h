// Marches a shape from one view into a target, in batches of a few milliseconds. It works on three things:
//
//     Device      lives as long as the OpenGL context
//     ShapeCache  follows the shape's edits
//     MarchPass   is one pass in progress
#pragma once

#include "render/gl/march/march_pass.h"
#include "render/gl/march/shape_cache.h"

// Clears the target and finds what is in view. The cache must be up to date.
bool march_begin(MarchPass *pass, const Device *device, const ShapeCache *cache, const View *view, MarchOutput output,
                 Target *target, Error *error);
// Lets a pass that has just begun leave the rest of its picture unfinished.
void march_keep_to(MarchPass *pass, WantedSquares wanted);
// Does a few milliseconds of the pass, on the host and on the device.
bool march_continue(MarchPass *pass, Device *device, ShapeCache *cache, Error *error);
void march_release(MarchPass *pass);

static inline bool march_is_over(const MarchPass *pass)
{
    return pass->phase == PHASE_OVER;
}

// Roughly, from 0 to 1.
double march_progress(const MarchPass *pass);
