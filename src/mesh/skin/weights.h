// Skin weights, from the field.
#pragma once

#include "mesh/asset/shading.h"
#include "mesh/skin/armature.h"

enum { SKIN_INFLUENCES = 4, SKIN_WHOLE_WEIGHT = 65535 };

// The heaviest first. The weights add up to SKIN_WHOLE_WEIGHT, and a weight of 0 has joint 0.
typedef struct {
    uint16_t joints[SKIN_INFLUENCES], weights[SKIN_INFLUENCES];
} VertexWeights;

// Grows `weights` from the `known` vertices to all of the mesh's. Fails when cancelled or out of memory.
bool weights_extend(const Armature *armature, MeshedShape meshed, VertexWeights **weights, uint32_t known,
                    Progress progress, Error *error);

// Where the joints take a point of the scene, in the pose that the rig was last evaluated in.
Vec3 weights_carry(const Armature *armature, const VertexWeights *weights, Vec3 p);

// The share of the weight that is on other joints, from 0 to 1.
double weights_difference(const VertexWeights *a, const VertexWeights *b);
