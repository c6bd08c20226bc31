// The scene's counts, size and blend.
#pragma once

#include "viewer/ui/panels/sliders.h"

// `frame_s` is how long the last frame took, or 0.
void scene_section_show(Editor *editor, Sliders *sliders, double label_width, double frame_s, bool starts_open);
