// Skin weights, from the field.
#pragma once

#include "mesh/asset/shading.h"
#include "mesh/skin/armature.h"

enum { SKIN_INFLUENCES = 4, SKIN_WHOLE_WEIGHT = 65535 };

// The heaviest first. The weights add up to SKIN_WHOLE_WEIGHT, and a weight of 0 has joint 0.
typedef struct {
    uint16_t joints[SKIN_INFLUENCES], weights[SKIN_INFLUENCES];
} VertexWeights;

// Fills in one for each of the mesh's vertices. Fails when cancelled or out of memory.
bool weights_find(const Armature *armature, MeshedShape meshed, VertexWeights *weights, Progress progress,
                  Error *error);
