// The size of the pen, or the brush's size and colour. It shows only while Sketch is on.
#pragma once

#include "viewer/editor.h"

void sketch_section_show(Editor *editor, double label_width);
