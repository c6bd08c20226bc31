// The node that splitting a segment puts in.
#pragma once

#include "scene/scene.h"

// At h from the parent to the child, with the radius and colour that the segment has there, and the child's type.
NodeData node_along_segment(const Scene *scene, uint32_t segment, double h);

// The same for a segment that would join two nodes in a group.
NodeData node_along_line(const NodeData *parent, const NodeData *child, const SceneGroup *group, double h);
