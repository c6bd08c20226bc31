// Simplifying a patch by collapsing its edges, for as long as the field says that it stays near the surface.
#pragma once

#include "mesh/remesh/patch.h"

// An edge that fails is not tried again until one of its faces changes.
void collapse_edges(Patch *patch);
