// Allocation that checks its sizes and that tests can make fail. Release everything with free().
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

// `count` zeroed items, or NULL when out of memory. A count of 0 succeeds.
void *allocate_zeroed(size_t count, size_t size);

// Like realloc, for `count` items. On failure it returns NULL and `items` is still valid.
void *allocate_resized(void *items, size_t count, size_t size);

// Grows the array `items`, which has room for `capacity` (a size_t), until `needed` fit. New items are not
// initialised. False when out of memory, with nothing changed.
#define ARRAY_RESERVE(items, capacity, needed)                                                                         \
    ((size_t)(needed) <= (capacity) ||                                                                                 \
     ((items) = allocate_grown((items), &(capacity), (needed), sizeof *(items)), (size_t)(needed) <= (capacity)))
void *allocate_grown(void *items, size_t *capacity, size_t needed, size_t size);

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// For tests: lets `count` more allocations succeed and fails the next one. A negative count fails none.
// Returns what was left of the previous count, which is negative if that failure happened.
long allocate_fail_after(long count);
