// A disc in which a point is dragged. The caller draws it, with ui_draw.h.
#pragma once

#include "viewer/input/input.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    Pixel center;
    bool is_held;
    double x, y; // of the cursor while it is held, in radii to the right and up. It may be outside the disc.
} UiDial;

// It takes a line of its own, in the middle of the panel. The radius is in points.
UiDial ui_dial(const char *id, double radius);

#ifdef __cplusplus
}
#endif
