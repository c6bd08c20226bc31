// Gathers welds and splits, and then makes them all at once, so that each segment is replaced only once.
#pragma once

#include "edit/repair/rewire/repair_state.h"

typedef struct {
    Repair *repair;
    double reach;       // the weld distance
    uint32_t first_new; // may be lowered: the nodes from here on were added only for the splits
    uint32_t *into;     // by node: the node that it is welded to, or itself
    SegmentSplit *splits;
    size_t split_count, split_capacity;
} Rewiring;

// Add no nodes after this. False, with the step failed, when out of memory. Finish it either way.
bool rewiring_start(Rewiring *rewiring, Repair *repair, double reach);

// Each of these may be refused, or move a node, as drift.h says. In the first, neither node may have gone into another.
// In the second, weld_prefers says which stays.
void rewiring_weld_into(Rewiring *rewiring, uint32_t goes, uint32_t stays);
void rewiring_weld(Rewiring *rewiring, uint32_t a, uint32_t b);
void rewiring_split(Rewiring *rewiring, SegmentSplit split);

// Makes the changes within the open step, adds to the counts and releases the rest. Segments keep their groups, keys
// and directions, and their radii too: as their own, where a node has another. Those outside the scope keep their
// nodes, welded or not. Faces follow, as faces.h says.
void rewiring_finish(Rewiring *rewiring);
