// The contacts of somata that have no segment. Other lone nodes have none: an eye, or a ball on a joint, is meant to
// touch what it sits on.
#pragma once

#include "base/containers/index_set.h"
#include "contact/contact.h"
#include "contact/search/segment_tree.h"

// Keeps a set of the solid lone somata up to date with the scene's journal.
void lone_somata_update(IndexSet *somata, const Scene *scene, JournalChanges changes);

// Appends their contacts with the segments and with each other, in no order and without touching the list's `counts`.
// At the search's limit it stops, and marks the list truncated. False when out of memory.
bool lone_somata_probe(const Scene *scene, const IndexSet *somata, const SegmentTree *segments, ContactSearch search,
                       ContactList *found);
