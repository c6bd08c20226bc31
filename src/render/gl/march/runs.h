// The hardware path's draw lists. A run is up to 64 evenly spaced parts or fillets, so the host's work follows the
// number of clusters. Runs that are hidden are emptied on the device, against the depths drawn so far.
#pragma once

#include "render/gl/device/target.h"
#include "render/gl/march/batch.h"
#include "render/gl/march/shader_view.h"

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

// Both draw into targets of their own, with a vertex array that must be bound, and leave the depth test off.
// The first takes note of the depths drawn so far. The second returns a list of `words` without what those hide, or 0.
bool occlusion_update(Occlusion *occlusion, Programs *programs, GLuint depths, const View *view, Error *error);
GLuint occlusion_cull(Occlusion *occlusion, Programs *programs, GLuint list, size_t words, Error *error);
void occlusion_release(Occlusion *occlusion);
