// Keeps a corrected skin free of folds: those that the joints make, and those that the correction itself would.
#pragma once

#include "mesh/skin/sheet.h"
#include "mesh/skin/skin.h"
#include "mesh/skin/winding.h"

typedef enum {
    FREEDOM_NONE,    // It is on a rigid piece.
    FREEDOM_TO_MEND, // It is where it should be along the sheet, unless that leaves a crease.
    FREEDOM_FULL,
} Freedom;

typedef struct FoldVertex FoldVertex;
typedef struct FoldEdge FoldEdge;

// A sheet in a pose. The arrays are by vertex.
typedef struct {
    Sheet sheet;
    Winding winding; // of `places`
    uint32_t count;
    double diagonal;
    Vec3 *rest;
    Vec3 *skinned; // by the joints alone
    Vec3 *bulges;  // from the mean of its neighbours at rest, as the joints turn that
    Vec3 *places;  // with the correction
    Freedom *freedoms;

    FoldVertex *vertices;
    float *holds;
    uint32_t *list, listed; // the vertices that the last step worked on
    FoldEdge *edges;        // by corner, for the earlier of the two triangles
} PosedSheet;

// It starts zeroed. This fills in `rest` and makes room for the others. False when out of memory; release it either
// way.
bool posed_sheet_start(PosedSheet *posed, MeshedShape meshed, SkinSpace space);
void posed_sheet_release(PosedSheet *posed);

// Where its neighbours would have a vertex.
static inline Vec3 posed_sheet_relaxed(const PosedSheet *posed, uint32_t vertex)
{
    return vec3_add(sheet_mean(&posed->sheet, posed->places, vertex), posed->bulges[vertex]);
}

// Sets the places to the skinned ones, with their folds pulled open, and updates the winding. False when out of memory.
// The others come after it.
bool folds_open(PosedSheet *posed);

// Smooths around each crease in sight that the joints alone do not make, if it is over that many radians. It lists
// the vertices there, and is false if there is none.
bool folds_smooth_scars(PosedSheet *posed, double least_angle);

// Takes back each patch of moved vertices that has more folds in sight than the joints alone give it.
void folds_drop_worse_patches(PosedSheet *posed);

// The edges in sight that the places crease past a right angle.
uint32_t folds_count(PosedSheet *posed);
