// A set of small whole numbers that remembers the order in which they came.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Starts zeroed. An addition that runs out of memory is dropped and sets `failed`, until the set is next cleared.
typedef struct {
    uint32_t *members; // oldest first
    size_t count, capacity;
    bool *present; // by number
    size_t range;
    uint64_t revision; // goes up with every change
    bool failed;
} IndexSet;

static inline bool index_set_has(const IndexSet *set, uint32_t index)
{
    return index < set->range && set->present[index];
}

// Adding a member again changes nothing.
void index_set_add(IndexSet *set, uint32_t index);

// These take time in proportion to the number of members.
void index_set_remove(IndexSet *set, uint32_t index);
void index_set_filter(IndexSet *set, bool (*keep)(const void *context, uint32_t index), const void *context);
void index_set_clear(IndexSet *set);

void index_set_release(IndexSet *set);
