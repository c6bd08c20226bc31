// For retarget.c: the removed segment or face that each new node has taken the place of, as after a split.
#pragma once

#include "scene/poses/rig.h"

// By slot of `after`, with a count of 0 for a node that has none or is not new. The outermost node of `rig`, which is
// that of `before`, comes first. NULL when out of memory; release with free().
Anchor *hosts_find(const Rig *rig, const Scene *before, const Scene *after);
