// Lines and labels that belong to places in the scene, drawn flat over the picture.
#pragma once

#include "viewer/input/viewport.h"
#include "viewer/ui/imgui/ui_draw.h"

typedef struct {
    Ink ink;
    double width; // in points
    bool dashed;
} Pen;

// Only the part that is in front of the eye and within the picture is drawn.
void sketch_line(const Viewport *view, Vec3 a, Vec3 b, Pen pen);

// Nothing is drawn unless all its corners are in front of the eye.
void sketch_triangle(const Viewport *view, const Vec3 corners[3], Ink ink);

// The whole line through a point.
void sketch_endless_line(const Viewport *view, Vec3 through, Vec3 direction, Pen pen);

// False unless the point is in the picture, or close to its edge.
bool sketch_locate(const Viewport *view, Vec3 p, Pixel *pixel);

// Text on a dark plate. `at` is the middle of its left edge, unless that would put it under the panel.
void sketch_label(const Viewport *view, Pixel at, uint32_t color, const char *text);
