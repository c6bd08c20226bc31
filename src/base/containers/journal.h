// A list of what changed lately, so that each follower of some data can update only that.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The most entries kept. The newer half always survives, which is enough for one edit to move a million nodes.
enum { JOURNAL_CAPACITY = 1 << 21 };

// Starts zeroed.
typedef struct {
    uint64_t revision; // how many changes there have ever been
    uint64_t oldest;   // the earliest revision from which the changes are still listed
    uint32_t *entries;
    size_t capacity;
} Journal;

typedef struct {
    bool everything;         // too much changed to list: start again
    const uint32_t *entries; // oldest first, with repeats; valid until the next change
    size_t count;
} JournalChanges;

// For a copy of the data: a journal at the same revision, which shares no memory with this one.
Journal journal_fork(const Journal *journal);
void journal_release(Journal *journal);

// Out of memory, it counts as a change to everything.
void journal_add(Journal *journal, uint32_t entry);
void journal_add_everything(Journal *journal);

// What changed since the journal's `revision` field had this value.
JournalChanges journal_since(const Journal *journal, uint64_t revision);
