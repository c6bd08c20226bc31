// Draws an edit into a picture that is already there, at full resolution, in time that follows the edit's size.
//
// It keeps a quick picture of the shape up to date, tile by tile: the G-buffer, the sun's shadow map and the lit
// colours. Before an edit it saves the residual, which is the refined picture minus the quick one. The edited picture
// is the new quick one plus that residual, so a pixel away from the edit stays exactly as it was. Around the tiles
// whose quick picture has changed, the residual is of what is no longer there, and it fades out.
//
// The host works out the tiles from the shape alone, and nothing is read back from the device.
#pragma once

#include "render/gl/frame/changes.h"
#include "render/gl/frame/painter.h"
#include "render/gl/frame/tile_mask.h"

enum { FADE_TILES = 3 }; // as far from a change as the residual fades

// The tiles that are out of date, in the order in which they are redrawn. The second is in the shadow map's texels.
enum { STALE_SURFACE, STALE_SUN, STALE_LIGHT, STALE_PICTURE, STALE_KINDS };

// Starts zeroed. It borrows a painter's device, cache, pass and scratch targets, so it abandons that painter's job.
typedef struct {
    bool is_started; // with these settings; the rest is as it was at the start
    RenderSettings settings;
    Box bounds;
    LightRig rig;
    ShaderView camera;
    ShadowMap sun;

    Target surface, quick, residual;
    Target change, fade; // a texel for each tile, from the shaders of those names
    bool has_residual;   // clear it whenever anything else draws into the picture
    bool is_bare;        // the residual is faded out everywhere
    ShapeChanges changes;
    TileMask stale[STALE_KINDS];
    TileMask covered;  // where the shape may show, or has since the start
    TileMask shadowed; // scratch
    TileMask relit;    // where `change` is out of date
    TileMask moved;    // where the surface has changed, until the caller clears it

    bool is_marching;
    Tile marched; // what the pass in progress covers
} Redraw;

// The teaching views change everywhere with any edit, and a residual needs premultiplied alpha.
static inline bool redraw_suits(const Painter *painter, const RenderSettings *settings)
{
    return !painter->cache.plain && !settings->heat_map && !settings->slice.shown &&
           settings->background != BACKGROUND_TRANSPARENT;
}

// Starts again with every tile out of date, and with the light rig arranged around `bounds` from then on.
bool redraw_start(Redraw *redraw, Painter *painter, const Shape *shape, const RenderSettings *settings, Box bounds,
                  Error *error);
void redraw_release(Redraw *redraw);

// Marks the tiles that the shape's edits have changed. It clears `is_started` when they cannot be followed, such as for
// another shape.
bool redraw_follow(Redraw *redraw, Painter *painter, const Shape *shape, const Target *picture, Error *error);

// The quick picture must be up to date. A picture that has stale tiles leaves no residual, and so is replaced there.
bool redraw_save_residual(Redraw *redraw, Painter *painter, const Target *picture, Error *error);

// Gives up the residual, so that all of the picture is replaced with the quick one.
static inline void redraw_drop_residual(Redraw *redraw)
{
    redraw->has_residual = false;
    tile_mask_set_all(&redraw->stale[STALE_PICTURE], true);
}

static inline bool redraw_has_quick_picture(const Redraw *redraw)
{
    const TileMask *stale = redraw->stale;
    return redraw->is_started && stale[STALE_SURFACE].marked + stale[STALE_SUN].marked + stale[STALE_LIGHT].marked == 0;
}

static inline bool redraw_is_done(const Redraw *redraw)
{
    return redraw_has_quick_picture(redraw) && redraw->stale[STALE_PICTURE].marked == 0;
}

// Call this first whenever the shape has changed or the painter has been used.
bool redraw_begin(Redraw *redraw, Painter *painter, const Shape *shape, Error *error);
// Does the next few milliseconds of it. The picture has the settings' size.
bool redraw_continue(Redraw *redraw, Painter *painter, Target *picture, Error *error);

// What is left to do, as a number of pixels to march.
double redraw_work(const Redraw *redraw);
