// Precomputed lists of each proxy's candidates. They replace the BVH in scenes of long segments, whose boxes overlap
// although the segments seldom meet.
#pragma once

#include "contact/search/space_partition.h"

// Zeroed, it has no lists, and the caller uses the BVH. Valid while the proxies do not change.
typedef struct {
    uint32_t *ends;   // by proxy: where its candidates end in `others`
    uint32_t *others; // later proxies, in order and with repeats
} ClosePairs;

// Builds the lists if a sample of queries shows that they would be faster than the BVH. PARTITION_PAST_LIMIT is no
// error: there are then no lists. Release it either way.
PartitionOutcome close_pairs_build(ClosePairs *close, const SegmentTree *segments, double margin, Progress progress);
void close_pairs_release(ClosePairs *close);

// In place of segment_tree_find_near, when there are lists. Each pair is found from just one of its proxies.
void close_pairs_find_near(const ClosePairs *close, const SegmentTree *segments, uint32_t proxy, double margin,
                           ProxyList *found);
