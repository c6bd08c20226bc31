// A growing list of 32-bit numbers, such as indices.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Starts zeroed. Release `items` with free().
typedef struct {
    uint32_t *items;
    size_t count, capacity;
} U32List;

// False when out of memory.
bool u32_list_append(U32List *list, const uint32_t *items, size_t count);

// Sorts the list and drops repeats.
void u32_list_make_unique(U32List *list);
