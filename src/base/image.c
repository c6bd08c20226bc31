#include "base/image.h"

#include <math.h>
#include <stddef.h>

void image_blend_pixel(Image *image, int x, int y, uint32_t color, double opacity)
{
    if (x < 0 || y < 0 || x >= image->width || y >= image->height || opacity <= 0)
        return;
    uint8_t *pixel = &image->rgba[4 * ((size_t)y * (size_t)image->width + (size_t)x)];
    double below = pixel[3] / 255.0 * (1 - opacity), total = opacity + below;
    for (int channel = 0; channel < 3; channel++)
        pixel[channel] =
            (uint8_t)lround((opacity * (color >> (16 - 8 * channel) & 0xff) + below * pixel[channel]) / total);
    pixel[3] = (uint8_t)lround(255 * total);
}
