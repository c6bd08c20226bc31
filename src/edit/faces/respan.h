// Edits that take some shown faces away, and triangulate their outline anew. Both work within the open step.
#pragma once

#include "edit/session/member.h"

// Spans the gap that a node's faces leave, without the node.
void respan_without_node(History *history, uint32_t node);

// Nodes that are put into a side and then moved leave a fan of slivers, which are slow to draw and may fold over. This
// spans again the flat parts at the nodes from `first` on, and then any part of their sheet that has a fold.
void respan_new_nodes(History *history, uint32_t first);
