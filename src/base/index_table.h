// A hash table of indices into an array that the caller owns, and which holds the keys.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t hash;
    uint32_t index_plus_one; // 0 in a free slot
} IndexSlot;

// Starts zeroed.
typedef struct {
    IndexSlot *slots;
    size_t capacity, count;
} IndexTable;

// Mixes a word of a key into a hash, which starts as 0. The result varies from run to run, so that no pattern in a
// file's ids or coordinates can be slow every time.
uint64_t index_hash(uint64_t hash, uint64_t word);

// The index, added under this hash, for which `matches` is true. UINT32_MAX when there is none.
uint32_t index_table_find(const IndexTable *table, uint64_t hash, bool (*matches)(const void *key, uint32_t index),
                          const void *key);

// False when out of memory.
bool index_table_add(IndexTable *table, uint64_t hash, uint32_t index);
void index_table_release(IndexTable *table);
