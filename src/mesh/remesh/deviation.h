// How far a triangle is from the surface, as true distance, over its whole area.
#pragma once

#include "mesh/octree/nearest.h"

#define TOO_FAR 0.97 // of the tolerance; under 1, to allow for what lies between the samples

typedef struct {
    double relative; // the greatest of the samples, over its tolerance
    Vec3 worst;      // where that was found
    double distance; // the greatest, with an allowance for what lies between the samples
} Deviation;

typedef enum {
    EFFORT_GLANCE,  // a few fixed samples, which can miss a peak
    EFFORT_VERDICT, // enough to tell whether it is TOO_FAR, and roughly by how much
    EFFORT_MAXIMUM, // enough to find the greatest distance to 1%
} Effort;

typedef struct {
    Vec3 position;
    Nearest nearest;
} DeviationSample;

enum { MEMO_SLOTS = 256 };

// Recent samples, many of which neighbouring triangles share. Starts zeroed.
typedef struct {
    DeviationSample slots[MEMO_SLOTS];
} DeviationMemo;

// A triangle gets more samples the longer it is against `cell`. The memo may be NULL.
Deviation deviation_of(Cursor *cursor, DeviationMemo *memo, const Vec3 corners[3], double cell, Effort effort);
