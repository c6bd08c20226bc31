// The draw lists for one step of a pass, which takes a few milliseconds.
#pragma once

#include "base/allocate.h"
#include "base/containers/u32_list.h"

// The unit of cost is the work of marching one capsule at one pixel.
enum { QUAD_COST = 20 };

typedef enum {
    LIST_QUADS,       // runs (gl/march/runs.h), single items (gl/software/), or cells
    LIST_POINTS,      // single items that are small enough for one vertex
    LIST_LOD_PROXIES, // single items that each represent several parts
    LIST_LINES,       // and onward: single items that are drawn as wide lines, a list for each width
    LIST_KINDS = LIST_LINES + 12,
} ListKind;

// In pixels: 2, 3, 4, 5, and then in growing steps to 34.
static inline int line_width_of(int list)
{
    int step = list - LIST_LINES;
    return 2 + step + (step > 3 ? (step - 3) * (step - 3) / 3 : 0);
}

// Starts zeroed, and keeps its memory from step to step.
typedef struct {
    U32List lists[LIST_KINDS];
    U32List rows; // the parts of fragments and of cells, which are made for each pass
    double cost;
    bool failed; // out of memory
} Batch;

static inline void batch_clear(Batch *batch)
{
    for (int kind = 0; kind < LIST_KINDS; kind++)
        batch->lists[kind].count = 0;
    batch->rows.count = 0;
    batch->cost = 0;
    batch->failed = false;
}

static inline bool batch_is_empty(const Batch *batch)
{
    size_t words = 0;
    for (int kind = 0; kind < LIST_KINDS; kind++)
        words += batch->lists[kind].count;
    return words == 0;
}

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
