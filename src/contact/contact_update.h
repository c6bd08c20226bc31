// Brings a list of contacts up to date with edits, by rechecking only what they could have changed.
#pragma once

#include "base/containers/index_set.h"
#include "contact/contacts.h"
#include "contact/search/segment_tree.h"

// A list of contacts, with the state needed to update it.
typedef struct {
    SegmentTree segments;
    IndexSet somata; // the lone ones
    ContactList list;
    PairRules rules;
    size_t limit;
    uint64_t revision; // of the scene's journal
    bool *marks;       // by segment; all false between updates
    size_t mark_count;
} ContactTracker;

typedef enum {
    UPDATE_SAME,    // the list is as it was
    UPDATE_CHANGED, // it may differ
    // After these two the tracker may only be released.
    UPDATE_TOO_LARGE, // it would take longer than a frame or two
    UPDATE_OUT_OF_MEMORY,
} UpdateOutcome;

// A truncated list stays correct but incomplete.
UpdateOutcome contact_tracker_update(ContactTracker *tracker, const Scene *scene);
void contact_tracker_release(ContactTracker *tracker);
