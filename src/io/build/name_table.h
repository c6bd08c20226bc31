// Numbers things in the order in which they are added, and finds them again by a 64-bit hash of their names.
#pragma once

#include "base/containers/index_table.h"
#include "base/text/span.h"

// Starts zeroed.
typedef struct {
    uint64_t *hashes;
    size_t count, capacity;
    IndexTable table;
} NameTable;

uint64_t name_hash(Span name);
uint64_t name_hash_in_any_case(Span name);

// UINT32_MAX if it is not there.
uint32_t name_table_find(const NameTable *names, uint64_t hash);
// False when out of memory.
bool name_table_add(NameTable *names, uint64_t hash);
void name_table_release(NameTable *names);
