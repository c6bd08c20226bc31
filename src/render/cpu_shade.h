// The reference for shaded pictures: the same studio, with rays where the gpu renderer has shadow maps.
#pragma once

#include "renderer.h"

// Fills `rgba`, top row first. It needs at least one sample.
bool cpu_shade_draw(const Shape *shape, const Look *look, ShadeOptions options, uint8_t *rgba, Error *error);
