// Marching a shape from one view into a target, one bounded batch at a time.
#pragma once

#include "render/gl/march/marcher.h"

// Needs a zeroed struct.
void marcher_init(Marcher *marcher, bool plain, RenderLimits limits);
void marcher_release(Marcher *marcher);

// Call this before a pass whenever the shape or the viewpoint has changed. It also resets OpenGL's state.
bool marcher_prepare(Marcher *marcher, const Shape *shape, Viewpoint viewpoint, Error *error);

// Clears the target and finds what is in view. The shape must not change until the pass is over or abandoned.
bool march_begin(Marcher *marcher, const Shape *shape, const View *view, MarchOutput output, Target *target,
                 Error *error);
// Does a few milliseconds of the pass, for the host and for the device.
bool march_continue(Marcher *marcher, const Shape *shape, Error *error);

static inline bool march_is_over(const Marcher *marcher)
{
    return marcher->phase == PHASE_OVER;
}

// Roughly, from 0 to 1.
double march_progress(const Marcher *marcher);
