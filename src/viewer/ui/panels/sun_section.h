// The panel's section for the sun: a map of the sky, in which it is dragged.
#pragma once

#include "viewer/ui/panels/sliders.h"

void sun_section_show(Editor *editor, Sliders *sliders, double label_width);
