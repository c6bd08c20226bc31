#include "base/containers/journal.h"

#include <string.h>

Journal journal_fork(const Journal *journal)
{
    return (Journal){.revision = journal->revision, .oldest = journal->revision};
}

void journal_release(Journal *journal)
{
    journal->oldest = journal->revision;
}

void journal_add(Journal *journal, uint32_t entry)
{
    // Keep the newer half, so that a follower who is nearly up to date never has to start again.
    if (journal->revision - journal->oldest == JOURNAL_CAPACITY) {
        memcpy(journal->entries, journal->entries + JOURNAL_CAPACITY / 2, sizeof journal->entries / 2);
        journal->oldest += JOURNAL_CAPACITY / 2;
    }
    journal->entries[journal->revision++ - journal->oldest] = entry;
}

void journal_add_everything(Journal *journal)
{
    journal->oldest = ++journal->revision;
}

JournalChanges journal_since(const Journal *journal, uint64_t revision)
{
    if (revision < journal->oldest || revision > journal->revision)
        return (JournalChanges){.everything = true};
    return (JournalChanges){.entries = journal->entries + (revision - journal->oldest),
                            .count = (size_t)(journal->revision - revision)};
}
