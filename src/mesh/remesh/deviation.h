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

// A triangle gets more samples the longer it is against `cell`.
Deviation deviation_of(Cursor *cursor, const Vec3 corners[3], double cell, Effort effort);

enum { MEMO_SLOTS = 256 };

// The samples at recent vertices and edges, which neighbouring triangles share. Starts zeroed, and holds until a vertex
// moves.
typedef struct {
    struct VertexSlot {
        uint32_t vertex; // plus 1
        Nearest nearest;
    } vertices[MEMO_SLOTS];
    struct EdgeSlot {
        uint32_t from, to; // the lesser first
        Nearest quarters[3];
    } edges[MEMO_SLOTS];
} DeviationMemo;

// The same for a triangle of a mesh, with EFFORT_VERDICT.
Deviation deviation_of_face(Cursor *cursor, DeviationMemo *memo, const uint32_t vertices[3], const Vec3 corners[3],
                            double cell);
