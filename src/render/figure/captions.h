// The legend and the scale bar, laid out once for whatever draws them: the window, or a picture in memory.
#pragma once

#include "render/camera.h"
#include "render/figure/coloring.h"

typedef struct {
    double left, top, right, bottom; // in pixels
} PixelBox;

// Colours are 0xRRGGBB in sRGB.
typedef struct {
    void (*fill)(void *context, PixelBox box, uint32_t color);
    // Starts at `x_px`, with its middle at `y_px`, and is CAPTION_TEXT_POINTS high.
    void (*write)(void *context, double x_px, double y_px, uint32_t color, const char *text);
    double (*text_width_px)(void *context, const char *text);
    void *context;
    double scale; // pixels to a point
    uint32_t ink;
} Canvas;

#define CAPTION_TEXT_POINTS 15.5

typedef struct {
    const Legend *legend; // may be NULL
    // The scale bar, which has none while `pixel_size` is 0.
    double pixel_size; // in scene units
    const char *unit;  // may be empty; "um" is written with a micro sign
} Captions;

// One pixel's size at the viewpoint's target, and so everywhere if it is orthographic.
double captions_pixel_size(Viewpoint viewpoint, int width, int height);

// The legend stands in the bottom left corner of `room`, and the scale bar in its bottom right.
void captions_draw(const Captions *captions, const Canvas *canvas, PixelBox room);
