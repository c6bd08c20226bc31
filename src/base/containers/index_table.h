// A hash table of indices into an array that the caller owns, and which holds the keys.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    uint32_t hash;
    uint32_t index_plus_one; // 0 in a free slot
} IndexSlot;

// Starts zeroed.
typedef struct {
    IndexSlot *slots;
    size_t capacity, count;
} IndexTable;

extern const char index_hash_seed; // Its address is what counts.

// Mixes a word of a key into a hash, which starts as 0, with the finaliser of SplitMix64 (Steele, Lea and Flood).
// The result varies from run to run, so that no pattern in a file's ids or coordinates can be slow every time.
static inline uint64_t index_hash(uint64_t hash, uint64_t word)
{
    uint64_t bits = (hash ^ word) + (uintptr_t)&index_hash_seed * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

// The same for some numbers, with -0 taken as 0.
static inline uint64_t index_hash_doubles(uint64_t hash, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        double value = values[i] + 0.0;
        memcpy(&bits, &value, sizeof bits);
        hash = index_hash(hash, bits);
    }
    return hash;
}

// The index, added under this hash, for which `matches` is true. UINT32_MAX when there is none.
uint32_t index_table_find(const IndexTable *table, uint64_t hash, bool (*matches)(const void *key, uint32_t index),
                          const void *key);

// Starts fetching the memory that a find or an add will need. Doing so for many keys first overlaps their waits.
void index_table_prefetch(const IndexTable *table, uint64_t hash);

// False when out of memory.
bool index_table_add(IndexTable *table, uint64_t hash, uint32_t index);
void index_table_release(IndexTable *table);
