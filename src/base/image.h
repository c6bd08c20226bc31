// Pictures in memory.
#pragma once

#include <stdint.h>

#define IMAGE_MAX_SIDE 16384

// sRGB with straight alpha, four bytes a pixel, top row first. Release `rgba` with free().
typedef struct {
    int width, height;
    uint8_t *rgba;
} Image;

// Lays a colour, 0xRRGGBB, over one pixel. It mixes in sRGB, as the viewer's overlay does, and ignores what is outside.
void image_blend_pixel(Image *image, int x, int y, uint32_t color, double opacity);

// Distance along each pixel's ray, 0 where it hits nothing, top row first. Release `distances` with free().
typedef struct {
    int width, height;
    float *distances;
} DepthImage;
