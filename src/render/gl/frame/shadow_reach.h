// The pixels on which a change to the sun's shadow map can show.
#pragma once

#include "render/gl/frame/tile_mask.h"
#include "render/light.h"

// As shaders/light/shadow.glsl has them: how fast a penumbra widens, and how far off its axis a blocker can count.
#define PENUMBRA_SPREAD 0.09
#define PENUMBRA_SLACK 1.1

typedef struct {
    const Shape *shape;
    const LightRig *rig;
    double texel;     // the map's, in scene units
    double margin_px; // to mark around each pixel
} ShadowReceivers;

// Marks where the shadows of some regions can fall, on the shape and on the ground.
void shadow_reach_mark(TileMask *mask, const ShadowReceivers *receivers, const Capsule *regions, size_t count);
