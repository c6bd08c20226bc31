// Union-find over items numbered from 0, held as each item's parent.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Every item in a set of its own. NULL when out of memory; release with free().
uint32_t *disjoint_sets_create(uint32_t count);

// The item that stands for its set, until the next join.
uint32_t disjoint_sets_find(uint32_t *sets, uint32_t item);

// False if they were in one set already.
bool disjoint_sets_join(uint32_t *sets, uint32_t a, uint32_t b);

// Replaces each entry with the number of its set, counting in order of their first items, and returns how many there
// are. Nothing can be joined afterwards.
uint32_t disjoint_sets_number(uint32_t *sets, uint32_t count);
