// What lets sizes and colours be read off the picture: the grid of a view along an axis, the scale bar and the legend.
#pragma once

#include "viewer/app.h"

void rulers_draw_grid(const App *app);
void rulers_draw_captions(const App *app);
