// What the passes of one repair share.
#pragma once

#include "edit/repair/rewire/drift.h"

typedef struct {
    size_t welded;        // nodes that went into another
    size_t split;         // times that a segment was cut in two
    size_t dropped;       // segments that were duplicates or had no length
    size_t dropped_faces; // that welds left with nothing to add to the surface
} RewireCounts;

// A very short end that a split has cut off a segment.
typedef struct {
    uint32_t node; // the segment's end
    double length;
} Sliver;

// Starts zeroed but for the first two; release `slivers` with free().
typedef struct {
    History *history;
    RepairScope scope;
    RewireCounts counts;
    Sliver *slivers;
    size_t sliver_count, sliver_capacity;
    Drift drift;
    size_t linked;       // short segments that were added
    bool crowded;        // some joins were refused for their drift
    bool stopped_by_cut; // the step failed, since a duplicate is covered only by a segment that a cut may carve
} Repair;

// A segment is to pass through a node, at h along it.
typedef struct {
    uint32_t segment, node;
    double h;
} SegmentSplit;
