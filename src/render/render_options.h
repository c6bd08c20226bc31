// How to draw, as opposed to what.
#pragma once

#include "base/report.h"
#include "geom/box.h"

// Which of the gpu renderer's two paths to take. TUNED_FOR_AUTO goes by the driver's name.
typedef enum { TUNED_FOR_AUTO, TUNED_FOR_HARDWARE, TUNED_FOR_SOFTWARE } TunedFor;

// Zeroed, all is left to the driver. The numbers lower OpenGL's limits, to test what a smaller driver would get.
typedef struct {
    int uniform_block_bytes, tile_side;
    TunedFor tuned_for;
    bool culls_on_host; // as the software path always does, and a browser's software rasteriser on the hardware one
} RenderLimits;

enum { RENDER_DEFAULT_SAMPLES = 64, PLAIN_DEFAULT_SAMPLES = 4 };

typedef struct {
    int samples; // for each pixel; 0 for the default
    Progress progress;
    const Box *rig_bounds; // what the light and the ground are arranged around; NULL for the shape
} ShadeOptions;
