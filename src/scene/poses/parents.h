// Each node's parent, by the rule in rig.h, and the roots that it starts from.
#pragma once

#include "scene/poses/rig_state.h"

// For rig_build: fills in the order, the pieces, and each node's parent, piece and rank. False when out of memory.
bool parents_find(Rig *rig, const Scene *scene);

// For each node slot, whether it is the root of its piece. NULL when out of memory; release with free().
bool *parents_find_roots(const Scene *scene);
