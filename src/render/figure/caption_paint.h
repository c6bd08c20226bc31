// The legend and the scale bar, painted into a finished picture.
#pragma once

#include "base/image.h"
#include "render/figure/captions.h"
#include "render/render_settings.h"

// They grow with the picture, and are dark or light to suit its background. False when there is something to write
// and the program was built without its font, or when out of memory.
bool captions_paint(const Captions *captions, const RenderSettings *settings, Image *image, Error *error);
