// Every segment's axis as a thin line over the picture.
#pragma once

#include "editor.h"

void skeleton_lines_draw(const Editor *editor);
