// Edits that take some shown faces away, and triangulate their outline anew. Both work within the open step.
#pragma once

#include "edit/session/member.h"

// Spans the gap that a node's faces leave, without the node.
void respan_without_node(History *history, uint32_t node);

// Where the faces at the nodes from `first` on have folded back over each other, spans that part of their sheet again.
void respan_folds(History *history, uint32_t first);
