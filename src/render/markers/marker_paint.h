// Markers on a picture in memory.
#pragma once

#include "base/image.h"
#include "render/markers/markers.h"

// Fills the polygons in order, anti-aliased, over whatever is there. The picture may be transparent.
void markers_paint(const Markers *markers, Image *image);
