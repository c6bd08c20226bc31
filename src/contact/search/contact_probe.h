// Finds one proxy's contacts. The full search and the live update are both loops over this.
#pragma once

#include "contact/contact.h"
#include "contact/search/close_pairs.h"
#include "contact/search/hub_index.h"
#include "contact/search/skeleton_path.h"

// For one thread, while neither the scene nor the proxies change.
typedef struct {
    const SegmentTree *segments;
    PairRules rules;
    PairFilter pair_filter;
    // A whole search gives the hub index, and each pair is then found from its earlier proxy.
    const HubIndex *hubs;
    SubtreeFilter filter;
    ClosePairs close; // replaces the BVH, if it has lists
    // An update marks the segments that it probes. A pair of those is found from its earlier segment.
    const bool *probed;

    PathFinder paths;
    ProxyList candidates;
    uint64_t pairs; // examined so far
} ContactProbe;

// Appends to the list, in no order and without touching its `counts`. False when out of memory.
bool contact_probe_proxy(ContactProbe *probe, uint32_t proxy, ContactList *found);

// The work done so far, in steps of about 20 ns.
uint64_t contact_probe_work(const ContactProbe *probe);
void contact_probe_release(ContactProbe *probe);

// contacts_find, for a caller who has the proxies already or wants to keep them.
bool contacts_find_among(const Scene *scene, const SegmentTree *segments, ContactSearch search, ContactList *list,
                         Error *error);

// The contact of a pair that was examined in this order.
Contact contact_of_pair(const Pair *pair, uint32_t own, uint32_t other);

// Merges one ordered list into another, and truncates that at the limit. False when out of memory.
bool contact_list_merge(ContactList *list, const ContactList *fresh, size_t limit);

// For qsort: by segments.
int contact_compare(const void *a, const void *b);
