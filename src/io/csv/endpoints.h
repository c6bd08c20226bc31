// Nodes by their position and radius, which is all that says whether two rows of a table share one.
#pragma once

#include "index_table.h"
#include "scene.h"

bool endpoints_equal(const NodeData *a, const NodeData *b);
uint64_t endpoints_hash(const NodeData *node);

// A node that was added to the table under that hash and equals this one, or NO_INDEX.
uint32_t endpoints_find(const IndexTable *table, const Scene *scene, const NodeData *node, uint64_t hash);
