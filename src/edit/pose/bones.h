// The bones that posing turns: every segment, and those sides of faces by which the rig (scene/poses/rig.h) reaches
// what no segment leads to. So an ear hangs from its head, while a web leaves the fingers that it spans free.
#pragma once

#include "base/containers/u32_list.h"
#include "scene/poses/rig.h"

// Starts zeroed but for its scene, which must not change. The rig is built when a face is first met.
typedef struct {
    const Scene *scene;
    Rig rig;
    bool has_rig, failed;
} Bones;

// The node that a node hangs from by a face, or NO_INDEX.
uint32_t bones_parent_by_face(Bones *bones, uint32_t node);

// Replaces a list with the other ends of a node's bones, those of its segments first. False when out of memory.
bool bones_list(Bones *bones, uint32_t node, U32List *ends);

void bones_release(Bones *bones);
