// How finely Smooth has just cut. It shows only while that can be changed.
#pragma once

#include "viewer/editor.h"

void smooth_section_show(Editor *editor, double label_width);
