// Shaded pictures through OpenGL, in small steps: a quick one, or a refined one that is added up sample by sample.
#pragma once

#include "render/gl/frame/screen.h"
#include "render/gl/frame/shadow.h"
#include "render/gl/frame/slice_grid.h"
#include "render/gl/march/march.h"

typedef enum { STAGE_SLICE, STAGE_CAMERA, STAGE_SUN, STAGE_SKY, STAGE_LIGHT } PaintStage;

typedef struct {
    Tile tile;
    int samples;           // 0 for a quick picture, which has one sample with one hard shadow
    double detail_px;      // of a quick picture, as in View; a refined one draws every part
    Target *picture;       // sRGB with straight alpha; a quick picture or a heat map is drawn straight into it
    const Box *rig_bounds; // what the light rig is arranged around; NULL for the shape
    bool is_local; // the tile goes into a picture that is there already, and only the shadows that fall in it are drawn
} PaintJob;

enum { PAINT_FEATHER_PX = 12 };

typedef struct {
    Device device;
    ShapeCache cache;
    MarchPass pass;
    Target surface, steps, light_sum;
    ShaderView camera;
    ShadowMap sun, sky;
    SliceGrid slice;
    GLuint slice_texture;

    // The picture in progress.
    RenderSettings settings;
    PaintJob job;
    LightRig rig;
    int sample_count, samples_done;
    PaintStage stage;
    bool marching; // the stage's pass has begun
    int rows_lit;
} Painter;

// Needs a zeroed struct.
void painter_init(Painter *painter, bool plain, RenderLimits limits);
void painter_release(Painter *painter);

// As programs_load. With a folder, the textbook shader then sees the coordinates of the shader export.
bool painter_load_shaders(Painter *painter, const char *folder, Error *error);

// The shape must not change until the picture is finished or abandoned.
bool painter_begin(Painter *painter, const Shape *shape, const RenderSettings *settings, PaintJob job, Error *error);
// Does the next few milliseconds of it.
bool painter_continue(Painter *painter, Error *error);

static inline bool painter_is_done(const Painter *painter)
{
    return painter->samples_done == painter->sample_count;
}

// From 0 to 1.
double painter_progress(const Painter *painter);

// Lays a refined picture's samples so far over the job's picture, with an opacity from 0 to 1. Call it only when a
// sample has just ended. A local job covers only `area`, which lies in its tile, and fades out toward that area's
// sides.
bool painter_finish(Painter *painter, double opacity, Tile area, Error *error);
