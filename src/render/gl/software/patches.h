// The blend divided by pixels instead of by parts, for shaders/march/patch.frag.
//
// Fillets overlap on screen, and each lists all its neighbours, so a clump of fat capsules costs the square of their
// number. A patch is a small square of the picture and a range of depths, with just the parts that shape the visible
// surface there. Patches are made afresh for each pass, which pays only when the driver itself runs on the CPU.
#pragma once

#include "visible.h"

// These two are rows of floats, as the shaders read them.
typedef struct {
    float x_px, y_px, half_side_px;
    float swell;        // the most that the blend adds to a capsule, as a share of the blend distance
    float from, to;     // depths, in scene units
    float first, count; // its entries
} Patch;

typedef struct {
    float part, shares[2], unused;
} PatchEntry;

typedef struct {
    Patch *patches;
    PatchEntry *entries;
    size_t patch_count, patch_capacity, entry_count, entry_capacity;
} PatchList;

enum { PATCH_BANDS = 8 };

// Starts zeroed, and keeps its memory from pass to pass.
typedef struct {
    PatchList list;
    PatchList bands[PATCH_BANDS]; // for threads to fill
    double cost;                  // of drawing them, in the units of DrawLists.cost
} Patches;

// Makes the patches for the clusters in view, given all the sharp capsules' depths. False if they would cost
// more than `rival_cost`, which is the fillets', or if memory runs out.
bool patches_make(Patches *patches, const Visible *visible, DrawnDepths drawn, double rival_cost);
void patches_release(Patches *patches);
