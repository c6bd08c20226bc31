// The hardware path's draw lists. A run is up to 64 evenly spaced parts or fillets, so the host's work follows the
// number of clusters. Runs that are hidden are emptied on the device, against the depths drawn so far.
#pragma once

#include "render/gl/device/device.h"
#include "render/gl/device/target.h"
#include "render/scene/batch.h"
#include "render/scene/shader_view.h"

enum { RUN_ITEMS = 64, RUN_WORDS = 2 * ROW_WORDS };

// As shaders/march/draw_list.glsl and shaders/screen/cull.frag read it.
typedef struct {
    uint32_t first, spacing;
    uint64_t drawn; // a bit for each item
    bool lod_proxies;
    Footprint footprint;
} Run;

void runs_add(Batch *batch, Run run);
// The same for `count` items in a row, all drawn.
void runs_add_range(Batch *batch, Run run, uint32_t count);

// Starts zeroed.
typedef struct {
    Target far_depths, culled;
} Occlusion;

// These two change the bound target, and leave the depth test off.
// Saves the greatest depth drawn so far in each square of the picture.
bool occlusion_update(Occlusion *occlusion, Device *device, GLuint depths, const View *view, Error *error);
// Returns a copy of a list of runs, `words` long, in which the hidden ones are empty. 0 on failure.
GLuint occlusion_cull(Occlusion *occlusion, Device *device, GLuint list, size_t words, Error *error);
void occlusion_release(Occlusion *occlusion);
