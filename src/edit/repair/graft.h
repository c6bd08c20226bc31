// Repairs tracings, which must stay trees and can have only one radius at each node. A tracing is a piece that has an
// SWC type on some node.
#pragma once

#include "contact/contact.h"
#include "edit/repair/rewire/rewire.h"

// By node, whether it is in a tracing. NULL when the step fails; release with free().
bool *graft_find_traced(History *history);

// Joins each tracing to every other piece whose axes come within the search's tolerance, but only once, so that no loop
// is made. With `somata_only` it joins only lone somata. Returns how many segments that took.
size_t graft_pieces(Repair *repair, ContactSearch search, bool somata_only);

// How many pairs of segments cross or overlap in the tracings, up to the search's limit.
size_t graft_count_crossings(Repair *repair, ContactSearch search);

// Gives the segments from `first` on their own radii as SWC holds them: on a repeated node, at each end where the
// radius differs from the node's.
void graft_add_radius_steps(History *history, uint32_t first);
