// Shaded pictures through OpenGL: a quick one in a single go, or a refined one added up in small steps.
#pragma once

#include "shadow.h"
#include "slice_grid.h"

typedef enum { STAGE_SLICE, STAGE_CAMERA, STAGE_SUN, STAGE_SKY, STAGE_LIGHT } PaintStage;

typedef struct {
    Marcher marcher;
    Target surface, steps, light_sum;
    Target picture; // sRGB with straight alpha
    ShaderView camera;
    ShadowMap sun, sky;
    SliceGrid slice;
    GLuint slice_texture;

    // The picture in progress.
    RenderSettings settings;
    LightRig rig;
    Tile tile;
    int sample_count, samples_done;
    PaintStage stage;
    bool marching; // the stage's pass has begun
    int rows_lit;
} Painter;

// Needs a zeroed struct.
void painter_init(Painter *painter, bool plain, RenderLimits limits);
void painter_release(Painter *painter);

// Draws the whole view into `picture`, with one hard shadow. `detail_px` is as in View.
bool painter_draw_quick(Painter *painter, const Shape *shape, const RenderSettings *settings, double detail_px,
                        Error *error);

// Starts on one tile of a refined picture. The shape must not change until that is finished or abandoned.
bool painter_begin(Painter *painter, const Shape *shape, const RenderSettings *settings, Tile tile, int sample_count,
                   Error *error);
// Does the next step, of no more than about `budget` in the units of DrawLists.cost.
bool painter_continue(Painter *painter, const Shape *shape, double budget, Error *error);

static inline bool painter_is_done(const Painter *painter)
{
    return painter->samples_done == painter->sample_count;
}

// Lays the samples so far over `picture`, with an opacity from 0 to 1. Call it only when a sample has just ended.
bool painter_finish(Painter *painter, double opacity, Error *error);
