// Places labels beside the points that they name, clear of a drawing's points and lines, and of each other.
#pragma once

#include "viewer/input/viewport.h"

enum { LABEL_MAX_OBSTACLES = 128, LABEL_MAX_LABELS = 16 };

typedef struct {
    Pixel low, high;
} PixelBox;

// Starts zeroed, apart from the view. What does not fit in it is not avoided.
typedef struct {
    const Viewport *view;
    Pixel obstacles[LABEL_MAX_OBSTACLES][2];
    PixelBox labels[LABEL_MAX_LABELS];
    int obstacle_count, label_count;
} LabelLayout;

// A line, or with equal ends a point. List them all before the first label.
void label_layout_avoid(LabelLayout *layout, Vec3 a, Vec3 b);

// The best place for a label this many pixels wide, which later ones then avoid.
PixelBox label_layout_place(LabelLayout *layout, Pixel point, double width_px);

// Places a label and draws it, unless its point is out of sight.
void label_layout_draw(LabelLayout *layout, Vec3 point, uint32_t color, const char *text);
