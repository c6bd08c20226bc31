// Drawing with Dear ImGui: within the current panel, or else on the picture, under all panels.
// Positions are in framebuffer pixels, and sizes in points.
#pragma once

#include "viewer/input/input.h"
#include "viewer/ui/imgui/ui_theme.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    uint32_t color;
    double opacity;
} Ink;
void ui_draw_line(Pixel a, Pixel b, Ink ink, double width);
void ui_draw_disc(Pixel center, double radius, Ink ink);
void ui_draw_ring(Pixel center, double radius, Ink ink, double width);
void ui_draw_box(Pixel low, Pixel high, Ink ink, double rounding);
// Convex and clockwise, as x and y in turn.
void ui_draw_polygon(const float *corners, int count, Ink ink);
// `at` is the middle of its left edge. Both return the width in pixels.
double ui_draw_text(Pixel at, Ink ink, const char *text);
double ui_text_width(const char *text);
// Small, as under an icon. Only ASCII.
void ui_draw_caption(Pixel center, Ink ink, const char *text);

#ifdef __cplusplus
}
#endif
