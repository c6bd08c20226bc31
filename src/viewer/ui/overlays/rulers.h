// What lets sizes and colours be read off the picture: the grid of a view along an axis, the scale bar and the legend.
#pragma once

#include "viewer/analysis/live_figure.h"

void rulers_draw_grid(const Viewport *view);
// A grid always comes with a scale bar, and the legend keeps clear of the compass.
void rulers_draw_captions(const Viewport *view, const LiveFigure *figure, bool has_grid, bool has_compass);
