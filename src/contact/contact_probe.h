// One rod's contacts. A whole search and a live update both come down to this.
#pragma once

#include "contacts.h"
#include "hub_index.h"
#include "skeleton_path.h"

// For one thread, while neither the scene nor the rods change.
typedef struct {
    const Rods *rods;
    PairRules rules;
    // A whole search gives the spokes, and each pair is then found from its earlier rod.
    const Spokes *spokes;
    RodShortcut shortcut;
    // An update marks the segments that it probes. A pair of those is found from its earlier segment.
    const bool *probed;

    PathFinder paths;
    RodList candidates;
    uint64_t pairs; // examined so far
} ContactProbe;

// Appends to the list, in no order and without touching its `counts`. False when out of memory.
bool contact_probe_rod(ContactProbe *probe, uint32_t rod, ContactList *found);

// What the probe has done so far, in steps of some 20 ns.
uint64_t contact_probe_work(const ContactProbe *probe);
void contact_probe_release(ContactProbe *probe);

// contacts_find, for a caller who has the rods already or wants to keep them.
bool contacts_find_among(const Scene *scene, const Rods *rods, ContactSearch search, ContactList *list, Error *error);

// For qsort: by segments.
int contact_compare(const void *a, const void *b);
