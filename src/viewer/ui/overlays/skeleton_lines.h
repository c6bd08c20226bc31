// Every segment's axis as a thin line over the picture.
#pragma once

#include "viewer/editor.h"

// With `fades`, many lines fade away from the cursor, as handles do. cut_overlay.c draws the cuts.
void skeleton_lines_draw(const Editor *editor, bool fades);
