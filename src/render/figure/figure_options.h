// What makes a picture a figure.
#pragma once

#include "render/figure/coloring.h"

// Zeroed, it is the plain picture.
typedef struct {
    ColorBy color_by;
    double line_width; // in the window's points, or a saved picture's pixels; 0 for the usual
    bool scale_bar;
    char unit[64]; // what the captions call the scene's unit; may be empty

    Unit scene_unit; // as last followed, if ever
    bool has_followed;
} FigureOptions;

// Names the scene's unit, unless the user has given it another name since it last changed.
void figure_follow_unit(FigureOptions *options, Unit unit);
