// What one bounded step of a pass draws.
#pragma once

#include "allocate.h"
#include "u32_list.h"

// Costs are in about the work of marching one capsule at one pixel.
enum { QUAD_COST = 20 };

typedef enum {
    LIST_QUADS,     // runs (runs.h), single items (software/), or cells
    LIST_POINTS,    // single items that are small enough for one vertex
    LIST_STAND_INS, // single items that each stand for several
    LIST_KINDS,
} ListKind;

// Starts zeroed, and keeps its memory from step to step.
typedef struct {
    U32List lists[LIST_KINDS];
    U32List rows; // the parts of pieces and of cells, which are made for each pass
    double cost;
    bool failed; // out of memory
} Batch;

// Room for `count` more words at the end of one of a batch's lists, or NULL.
static inline uint32_t *batch_extend(Batch *batch, U32List *list, size_t count)
{
    if (!ARRAY_RESERVE(list->items, list->capacity, list->count + count)) {
        batch->failed = true;
        return NULL;
    }
    list->count += count;
    return list->items + list->count - count;
}
