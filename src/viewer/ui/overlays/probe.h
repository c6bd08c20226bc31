// distanceToSegment, drawn: the point, where it falls on the segment's line, where the clamp takes that, and the
// distance that is left.
#pragma once

#include "viewer/editor.h"

void probe_draw(const Editor *editor);
