// Edits that add and remove nodes and segments. Each works within the draft's open step, repeats itself across the
// mirror when that is on, and leaves its result selected.
#pragma once

#include "grip.h"

enum { EDIT_MAX_CONNECTED = 1000 };

// A node on its own. The id is chosen here.
void edit_add_node(Draft *draft, NodeData data);

// These two make new nodes on top of the selected ones, and take them in an empty grip to be moved. Extruding joins
// each to its original; duplicating joins them as their originals are joined. The selection must not be empty.
void edit_extrude(Draft *draft, Grip *grip);
void edit_duplicate(Draft *draft, Grip *grip);

// Makes one node of each held node that lies on the mirror, and its twin.
void edit_weld_twins(Draft *draft, const Grip *grip);

// Adds a node at h along a segment, without changing the shape.
void edit_split_at(Draft *draft, uint32_t segment, double h);

// The rest return false, having done nothing, when the selection does not suit them.

// Splits each selected segment in the middle.
bool edit_split(Draft *draft);
// Joins each selected node to the next, in the order they were picked.
bool edit_connect(Draft *draft);
// Merges the selected nodes into the one picked last.
bool edit_merge(Draft *draft);
// Removes the picked segments, with any end that this leaves alone, and the other selected nodes with their segments.
bool edit_delete(Draft *draft);
