// The reference for shaded pictures: the same light rig, with rays where the gpu renderer has shadow maps.
#pragma once

#include "render/render_options.h"
#include "render/render_settings.h"

// Fills `rgba`, top row first. It needs at least one sample.
bool cpu_shade_draw(const Shape *shape, const RenderSettings *settings, ShadeOptions options, uint8_t *rgba,
                    Error *error);
