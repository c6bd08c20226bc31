// Finds the pairs of segments that may be close, by binary space partitioning. A BVH stores each segment once, by its
// box, which is poor for long diagonal ones. This clips a segment to each cell that it passes through, by planes of any
// orientation.
#pragma once

#include "base/report.h"
#include "contact/search/segment_tree.h"

// Starts zeroed; release `items` with free().
typedef struct {
    uint32_t (*items)[2]; // proxies, the earlier first
    size_t count, capacity;
} ProxyPairList;

typedef struct {
    double margin; // between the surfaces
    size_t limit;  // on the list's length
    Progress progress;
} PartitionSearch;

typedef enum { PARTITION_DONE, PARTITION_PAST_LIMIT, PARTITION_CANCELLED, PARTITION_OUT_OF_MEMORY } PartitionOutcome;

// Lists every pair that is within the margin and shares no node, with a few more, in no order and with repeats. It
// leaves out the segments at hubs.
PartitionOutcome space_partition_find_pairs(const SegmentTree *segments, PartitionSearch search, ProxyPairList *pairs);
