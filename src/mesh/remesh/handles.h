// Removes false handles. Marching cubes bridges a gap that is narrower than a cell here and there, which leaves
// pinholes, and pierces a wall that is thinner than a cell.
#pragma once

#include "mesh/remesh/patch.h"

// Cuts through each such bridge or hole that simplifying has narrowed to three edges, and closes both sides.
void handles_cut(Patch *patch);

// The same, for one that passes a vertex of this face. True if it cut one. It may move the focus of the patch.
bool handles_cut_at(Patch *patch, uint32_t face);
