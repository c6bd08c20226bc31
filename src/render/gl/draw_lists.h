// What a pass draws, and what that costs.
#pragma once

#include "allocate.h"
#include "fillets.h"
#include "footprint.h"

enum { VERTEX_COST = 20 };

typedef enum {
    DRAW_CAPSULE_QUADS,
    DRAW_CAPSULE_POINTS, // small enough for one vertex
    DRAW_STAND_INS,      // each stands for a whole cluster, by View.detail_px
    DRAW_FILLET_QUADS,   // these two list a fillet's word, and the others a part
    DRAW_FILLET_POINTS,
    DRAW_KINDS,
} DrawKind;

typedef struct {
    U32List items[DRAW_KINDS];
    double cost[DRAW_KINDS]; // in about the work of marching one capsule at one pixel
    bool failed;
} DrawLists;

// One thread's work.
typedef struct {
    const Shape *shape;
    const Fillets *fillets;
    View view;
    DrawnDepths drawn;
    bool sift;
    DrawLists lists;
} Lister;

static inline void lister_add(Lister *lister, DrawKind kind, uint32_t item, double cost)
{
    U32List *words = &lister->lists.items[kind];
    if (ARRAY_RESERVE(words->items, words->capacity, words->count + 1))
        words->items[words->count++] = item;
    else
        lister->lists.failed = true;
    lister->lists.cost[kind] += cost + VERTEX_COST;
}
