// Edge collapses, splits and flips, and vertex moves, are all one kind of edit: remove a disc of faces, and fill its
// rim with a triangle fan around one vertex, the apex.
#pragma once

#include "mesh/remesh/patch.h"

// Positions are multiples of this, so that the rounding of a scaled scene changes no decision.
#define POSITION_STEP (1.0 / 4096)

static inline Vec3 position_rounded(Vec3 p)
{
    return vec3_scale((Vec3){rint(p.x / POSITION_STEP), rint(p.y / POSITION_STEP), rint(p.z / POSITION_STEP)},
                      POSITION_STEP);
}

// As fractions of the tolerance. Both are below 1 because sampling can miss the maximum, and an edit takes fewer
// samples than a finished face.
#define EDIT_LIMIT 0.8
#define FACE_LIMIT 0.92

enum { MOST_RIM = 32 };

typedef struct {
    Swap swap;
    uint32_t rim[MOST_RIM][2], rim_count; // edges, in no order
    uint32_t apex;                        // its index in the patch, once the edit is made
    Vertex vertex;                        // the apex, set by fan_place
    Box box;
    bool may_face_away; // skips the test of the normals
} Fan;

// Each chooses the faces to remove, and focuses the patch on them. False if they may not be edited.
bool fan_around_vertex(Patch *patch, uint32_t vertex, Fan *fan);
bool fan_around_edge(Patch *patch, uint32_t corner, Fan *fan); // those at either end; the caller focuses
bool fan_across_edge(Patch *patch, uint32_t corner, Fan *fan); // the two that share it

// Puts the apex near `start`, on the surface (`rank` 1), a crease (2) or a corner (3). False if there is no valid
// position.
bool fan_place(const Patch *patch, Fan *fan, Vec3 start, int rank);

// Uses the apex as given. False if a face would be too thin.
bool fan_place_at(const Patch *patch, Fan *fan, Vertex apex);

// Uses a vertex of the rim as the apex. False if a face would be too thin.
bool fan_place_on_rim(const Patch *patch, Fan *fan, uint32_t vertex);

// The relative deviation of the new faces, apart from their rim. Infinite if it exceeds `limit`, or if their normals
// agree with the surface badly, and worse than the old ones did.
double fan_deviation(const Patch *patch, const Fan *fan, double limit);

// The relative deviation of the faces that would be removed.
double fan_old_deviation(Patch *patch, const Fan *fan);

// Whether the new faces exceed the tolerance clearly less than the old ones, when measured in full.
bool fan_improves(Patch *patch, const Fan *fan);

// Makes the edit, unless faces would cross.
bool fan_commit(Patch *patch, const Fan *fan);
