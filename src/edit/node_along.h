// The node that splitting a segment puts in.
#pragma once

#include "scene.h"

// At h from the parent to the child, with the radius and colour that the segment has there, and the child's type.
NodeData node_along_segment(const Scene *scene, uint32_t segment, double h);
