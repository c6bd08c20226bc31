// A binary heap of nodes, the nearest first. It starts zeroed; free its items.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    double distance;
    uint32_t node; // of two that are as near, the higher comes first
    uint32_t via;  // the caller's own
} HeapItem;

typedef struct {
    HeapItem *items; // the nearest is items[0]
    size_t count, capacity;
} Heap;

// False when out of memory, which cannot happen straight after a pop.
bool heap_push(Heap *heap, HeapItem item);

// The heap must not be empty.
HeapItem heap_pop(Heap *heap);
