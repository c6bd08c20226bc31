// Each proxy's candidates, listed beforehand for a scene that the BVH serves badly: one whose segments are so long that
// their boxes overlap, though they themselves seldom meet.
#pragma once

#include "contact/search/space_partition.h"

// Zeroed, there are no lists, and the BVH is to be asked. It is good for as long as the proxies do not change.
typedef struct {
    uint32_t *ends;   // by proxy: where its candidates end in `others`
    uint32_t *others; // later proxies, in order and with repeats
} ClosePairs;

// Probes a sample to see whether lists would pay, and makes them if so. PARTITION_PAST_LIMIT only means that there are
// none. Release it either way.
PartitionOutcome close_pairs_build(ClosePairs *close, const SegmentTree *segments, double margin, Progress progress);
void close_pairs_release(ClosePairs *close);

// In place of segment_tree_find_near, when there are lists. Each pair is found from just one of its proxies.
void close_pairs_find_near(const ClosePairs *close, const SegmentTree *segments, uint32_t proxy, double margin,
                           ProxyList *found);
