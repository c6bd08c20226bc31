#include "base/containers/journal.h"

#include <stdlib.h>
#include <string.h>

Journal journal_fork(const Journal *journal)
{
    return (Journal){.revision = journal->revision, .oldest = journal->revision};
}

void journal_release(Journal *journal)
{
    free(journal->entries);
    *journal = journal_fork(journal);
}

// Plain realloc, since a failure here is no error: the followers only have more to do.
static bool make_room(Journal *journal)
{
    if (journal->revision - journal->oldest < journal->capacity)
        return true;
    size_t capacity = journal->capacity > 0 ? 2 * journal->capacity : 1024;
    uint32_t *entries = realloc(journal->entries, capacity * sizeof *entries);
    if (!entries)
        return false;
    journal->entries = entries;
    journal->capacity = capacity;
    return true;
}

void journal_add(Journal *journal, uint32_t entry)
{
    // Keep the newer half, so that a follower who is nearly up to date never has to start again.
    if (journal->revision - journal->oldest == JOURNAL_CAPACITY) {
        memcpy(journal->entries, journal->entries + JOURNAL_CAPACITY / 2, JOURNAL_CAPACITY / 2 * sizeof entry);
        journal->oldest += JOURNAL_CAPACITY / 2;
    }
    if (make_room(journal))
        journal->entries[journal->revision++ - journal->oldest] = entry;
    else
        journal_add_everything(journal);
}

void journal_add_everything(Journal *journal)
{
    journal->oldest = ++journal->revision;
}

JournalChanges journal_since(const Journal *journal, uint64_t revision)
{
    if (revision < journal->oldest || revision > journal->revision)
        return (JournalChanges){.everything = true};
    if (revision == journal->revision)
        return (JournalChanges){0};
    return (JournalChanges){.entries = journal->entries + (revision - journal->oldest),
                            .count = (size_t)(journal->revision - revision)};
}
