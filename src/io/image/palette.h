// Reducing pictures to at most 255 colours that they all share, for GIF.
#pragma once

#include "base/image.h"

#include <stdbool.h>
#include <stddef.h>

enum { PALETTE_MAX_COLORS = 255 };

typedef struct Palette Palette;

// Chooses the colours that suit the pixels of some pictures, other than those that are fully transparent. It has at
// least one. NULL when out of memory.
Palette *palette_create(const Image *pictures, size_t count);
void palette_destroy(Palette *palette);

// Red, green and blue for each colour.
const uint8_t *palette_colors(const Palette *palette, int *count);

// The colour for a pixel, with ordered dither: over an area, two colours mix to the one wanted. The pattern is fixed to
// the picture, so what stands still in an animation does not shimmer.
uint8_t palette_index(Palette *palette, const uint8_t rgb[3], int x, int y);

// That pattern's threshold at a pixel, from 0 to 255.
int dither_threshold(int x, int y);
