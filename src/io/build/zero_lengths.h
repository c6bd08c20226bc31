// For formats that leave out segments of length 0: the nodes that those join must stay one joint.
#pragma once

#include "scene/scene.h"

bool zero_length_segment(const Scene *scene, uint32_t segment);

// For each node, one that stands for all those that segments of length 0 join it to, and that ends a longer segment.
// NO_INDEX if none of them does. NULL when out of memory; release with free().
uint32_t *zero_lengths_find_joints(const Scene *scene);
