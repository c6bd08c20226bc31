// Cuts a polygon into triangles that use only its own nodes.
#pragma once

#include "edit/faces/polygon.h"

// Appends three nodes for each triangle. The triangles have the least area, and among equals the shortest sides. They
// keep within a concave outline, and follow the segments and sides that already cross it. False when out of memory.
bool triangulate(const Polygon *polygon, U32List *triangles);
