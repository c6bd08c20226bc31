// The segments at hubs, indexed by direction. Two segments from one node can only overlap, and only if they leave it in
// the same direction, so a fan of n segments need not cost n² tests.
#pragma once

#include "contact/search/segment_tree.h"

// Starts zeroed. Valid while the proxies do not change.
typedef struct {
    const SegmentTree *segments;
    double tolerance;
    ProxyList ends; // twice a proxy's index, plus which of its ends is at the hub
    Tree tree;
} HubIndex;

// False when out of memory. Release it either way.
bool hub_index_build(HubIndex *hubs, const SegmentTree *segments, double tolerance);
void hub_index_release(HubIndex *hubs);

// Lists the later proxies that may overlap this one, among those at the hub at one of its ends.
void hub_index_find_alongside(const HubIndex *hubs, uint32_t proxy, uint32_t end, ProxyList *found);
