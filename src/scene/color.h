// What colour a node is drawn in.
#pragma once

#include "scene/scene.h"

// 0xRRGGBB in sRGB: the node's own colour, or else the usual one for its SWC type, or else clay.
uint32_t color_of_node(const NodeData *node);
// The same in a group, whose colour comes before the type's.
uint32_t color_in_group(const NodeData *node, const SceneGroup *group);

// Between 0xRRGGBB in sRGB and red, green and blue from 0 to 1 in linear light, where colours are mixed and lit.
Vec3 color_to_linear(uint32_t color);
uint32_t color_from_linear(Vec3 linear);

// One channel, from 0 to 1.
double color_to_srgb(double linear);
