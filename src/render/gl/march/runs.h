// The hardware path's draw lists. A run is up to 64 evenly spaced parts or fillets, so the host's work follows the
// number of clusters. Runs that are hidden are emptied on the device, against the depths drawn so far.
#pragma once

#include "render/gl/device/device.h"
#include "render/gl/device/target.h"
#include "render/scene/batch.h"
#include "render/scene/shader_view.h"

enum { RUN_BITS = 6, RUN_ITEMS = 1 << RUN_BITS, RUN_WORDS = 2 * ROW_WORDS };
enum { RUN_SQUARE_PX = 8 }; // as in shaders/screen/far_depth.frag

// As shaders/march/draw_list.glsl and shaders/screen/cull.frag read it.
typedef struct {
    uint32_t first, spacing;
    uint64_t drawn; // a bit for each item
    bool lod_proxies;
    Footprint footprint;
} Run;

static inline void runs_add(Batch *batch, Run run)
{
    uint32_t *words = run.drawn ? batch_extend(batch, &batch->lists[LIST_QUADS], RUN_WORDS) : NULL;
    if (!words)
        return;
    Tile pixels = run.footprint.pixels;
    uint32_t x = (uint32_t)pixels.x / RUN_SQUARE_PX, y = (uint32_t)pixels.y / RUN_SQUARE_PX;
    uint32_t width = (uint32_t)(pixels.x + pixels.width + RUN_SQUARE_PX - 1) / RUN_SQUARE_PX - x;
    uint32_t height = (uint32_t)(pixels.y + pixels.height + RUN_SQUARE_PX - 1) / RUN_SQUARE_PX - y;
    words[0] = run.first;
    words[1] = run.spacing | (uint32_t)run.lod_proxies << 8;
    words[2] = (uint32_t)run.drawn;
    words[3] = (uint32_t)(run.drawn >> 32);
    words[4] = x | y << 16;
    words[5] = width | height << 16;
    words[6] = words[7] = float_word(run.footprint.nearest);
}

// The same for `count` items in a row, all drawn.
void runs_add_range(Batch *batch, Run run, uint32_t count);

// A device pays for every place in a run, drawn or not. So where LOD leaves few parts, runs are shorter: this cuts one
// with a spacing of 1, whose items are multiples of `stride` apart, into runs of 1 << `bits` places.
static inline void runs_add_short(Batch *batch, Run run, uint32_t stride, int bits)
{
    if (bits == RUN_BITS) {
        runs_add(batch, run);
        return;
    }
    int stride_bits = __builtin_ctz(stride);
    for (uint64_t left = run.drawn; left;) {
        int start = __builtin_ctzll(left);
        Run part = {run.first + (uint32_t)start, stride, 0, run.lod_proxies, run.footprint};
        for (int place; left && (place = (__builtin_ctzll(left) - start) >> stride_bits) < 1 << bits; left &= left - 1)
            part.drawn |= UINT64_C(1) << place;
        runs_add(batch, part);
    }
}

// Turns the single items that gl/software/ has listed into runs of one place.
void runs_from_items(Batch *batch);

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
