// What one pass has to draw: the parts and fillets in view, roughly front to back.
#pragma once

#include "fillets.h"
#include "view.h"

typedef enum {
    DRAW_CAPSULE_QUADS,
    DRAW_CAPSULE_POINTS, // small enough for one vertex
    DRAW_STAND_INS,      // each stands for a whole cluster, by View.detail_px
    DRAW_FILLET_QUADS,   // these two list a fillet's word, and the others a part
    DRAW_FILLET_POINTS,
    DRAW_KINDS,
} DrawKind;

typedef struct {
    Words items[DRAW_KINDS];
    double cost[DRAW_KINDS]; // in about the work of marching one capsule at one pixel
    bool failed;
} DrawLists;

enum { VISIBLE_SHARES = 8 };

// Starts zeroed, and keeps its memory from pass to pass.
typedef struct {
    DrawLists lists;
    DrawLists shares[VISIBLE_SHARES];
    Words clusters;
} Visible;

// With `sift`, looks at every part, to drop those that cover no pixel's centre and to draw small ones as points. That
// pays where a vertex costs far more than such a test, as in a software rasteriser; a GPU is better fed whole clusters.
// False when out of memory.
bool visible_find(Visible *visible, const Shape *shape, const Fillets *fillets, const View *view, bool sift);
void visible_release(Visible *visible);
