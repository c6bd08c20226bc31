// A node's limb is all that would come loose from the root (see scene/graph/roots.h) without that node, by
// way of bones.
#pragma once

#include "base/containers/index_set.h"
#include "edit/pose/bones.h"

typedef struct {
    IndexSet nodes;   // the node itself first, and then what hangs from it
    uint32_t parent;  // a neighbour on the root's side; NO_INDEX when the node is the root
    uint32_t parents; // how many such neighbours there are: more than 1 in a loop
} Limb;

// Takes time in proportion to the limb, as long as the piece grows thicker toward its root. False when out of memory.
// Release the limb either way.
bool limb_find(Limb *limb, const Scene *scene, uint32_t node);
// The same, for several searches of one scene.
bool limb_find_in(Limb *limb, Bones *bones, uint32_t node);
void limb_release(Limb *limb);
