// What makes a picture a figure.
#pragma once

#include "render/figure/coloring.h"

// Zeroed, it is the plain picture.
typedef struct {
    ColorBy color_by;
    double line_width; // in the window's points, or a saved picture's pixels; 0 for the usual
    bool scale_bar;
    char unit[64]; // of the scene's lengths; may be empty
} FigureOptions;
