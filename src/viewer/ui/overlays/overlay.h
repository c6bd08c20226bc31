// What is drawn on the scene itself: guides, the selection, contact markers and handles.
#pragma once

#include "viewer/app.h"

void marker_draw(const MarkerPolygon *polygon);
void overlay_draw(App *app);
