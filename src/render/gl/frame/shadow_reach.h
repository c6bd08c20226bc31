// The pixels on which a change to the sun's shadow map can show.
#pragma once

#include "render/gl/frame/tile_mask.h"
#include "render/light.h"

// As shaders/light/shadow.glsl has them: how fast a penumbra widens, and how far off its axis a blocker can count.
#define PENUMBRA_SPREAD 0.09
#define PENUMBRA_SLACK 1.1

// The surface that a part makes is no further than this outside it.
static inline double part_swell(const Shape *shape, const Part *part)
{
    const ShapeGroup *group = &shape->groups[part->group];
    return min_of(shape->swell, group->blend + group->band);
}

typedef struct {
    const Shape *shape;
    const LightRig *rig;
    double texel;     // the map's, in scene units
    double margin_px; // to mark around each pixel
} ShadowReceivers;

// Marks where the shadows of some regions can fall. The first mask gets the air near the shape as well as the shape.
void shadow_reach_mark(TileMask *on_shape, TileMask *on_ground, const ShadowReceivers *receivers,
                       const Capsule *regions, size_t count);
