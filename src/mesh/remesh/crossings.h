// Finds the faces of a patch that cross, or are too near to be sure that they will not once they are rounded.
#pragma once

#include "mesh/remesh/patch.h"

// Whether the new faces would keep `gap` from each other, from all that stay, and from the swept tubes.
bool patch_allows(const Patch *patch, const Swap *swap, double gap);
// A face that stays and that they would come nearer to, or NO_INDEX.
uint32_t patch_find_obstacle(const Patch *patch, const Swap *swap, double gap);

// Checks each own face that is not IS_CHECKED against its neighbours, and marks the suspects.
void patch_check(Patch *patch);

// Whether a face is at least `gap` high, and that far from the others.
bool patch_face_is_clear(const Patch *patch, uint32_t face, double gap);
