// Every segment's axis as a thin line over the picture.
#pragma once

#include "viewer/editor.h"

// With `discreet`, a crowd of them fades away from the cursor, as handles do. Cuts are left to their ghosts.
void skeleton_lines_draw(const Editor *editor, bool discreet);
