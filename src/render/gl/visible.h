// What one pass has to draw: the parts and fillets in view, from front to back.
#pragma once

#include "draw_lists.h"

typedef struct {
    double depth;
    uint32_t node;
} Cluster;

enum { VISIBLE_SHARES = 8 };

// Starts zeroed, and keeps its memory from pass to pass.
typedef struct {
    const Shape *shape;
    View view;
    bool sift;
    Cluster *clusters; // the tree's small branches that are in view, nearest first
    size_t cluster_count, cluster_capacity;
    DrawLists lists;
    DrawLists shares[VISIBLE_SHARES]; // for threads to fill
} Visible;

// Finds the clusters. With `sift`, listing will look at every part, to drop those that show at no pixel's centre and to
// draw small ones as points. That pays where a vertex costs far more than such a test, as in a software rasteriser;
// a GPU is better fed whole clusters. False when out of memory.
bool visible_find(Visible *visible, const Shape *shape, const View *view, bool sift);

// Fills `lists` from clusters `first` to `end` - 1: with their fillets if any are given, and otherwise their capsules.
bool visible_list(Visible *visible, size_t first, size_t end, const Fillets *fillets, DrawnDepths drawn);

void visible_release(Visible *visible);
