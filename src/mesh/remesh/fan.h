// Collapsing an edge, splitting one, flipping one and moving a vertex are all one edit: take out a disc of faces, and
// join its rim to one vertex.
#pragma once

#include "mesh/remesh/patch.h"

// Positions are multiples of this, so that the rounding of a scaled scene changes no decision.
#define POSITION_STEP (1.0 / 4096)

static inline Vec3 position_rounded(Vec3 p)
{
    return vec3_scale((Vec3){rint(p.x / POSITION_STEP), rint(p.y / POSITION_STEP), rint(p.z / POSITION_STEP)},
                      POSITION_STEP);
}

// As shares of the tolerance. An edit is judged by a few readings and a face by many, and neither finds the very worst.
#define EDIT_LIMIT 0.8
#define FACE_LIMIT 0.92

enum { MOST_RIM = 32 };

typedef struct {
    Swap swap;
    uint32_t rim[MOST_RIM][2], rim_count; // edges, in no order
    uint32_t hub;                         // the index that the middle vertex will have
    Vertex vertex;                        // set by fan_place
    Box box;
    bool may_face_away; // from the surface
} Fan;

// Each takes out some faces and focuses the patch on them. False if they may not be edited.
bool fan_around_vertex(Patch *patch, uint32_t vertex, Fan *fan);
bool fan_around_edge(Patch *patch, uint32_t corner, Fan *fan); // the faces at either end; the caller focuses
bool fan_across_edge(Patch *patch, uint32_t corner, Fan *fan); // the two faces that have it

// Puts the hub near `start`, on the surface, a crease or a corner as `rank` says. False if it has no good place.
bool fan_place(const Patch *patch, Fan *fan, Vec3 start, int rank);

// Puts it just there. False if a face would be too thin.
bool fan_place_at(const Patch *patch, Fan *fan, Vertex hub);

// Makes a vertex of the rim the hub. False if a face would be too thin.
bool fan_place_on_rim(const Patch *patch, Fan *fan, uint32_t vertex);

// The new faces' worst share of the tolerance, leaving out the rim. Infinite if that is past `limit`, or if they face
// the wrong way more than the old ones do.
double fan_miss(const Patch *patch, const Fan *fan, double limit);

// The old faces' worst share.
double fan_old_miss(Patch *patch, const Fan *fan);

// Whether the new faces, measured as the old ones were, are clearly less in excess of the tolerance.
bool fan_improves(Patch *patch, const Fan *fan);

// Makes the edit, unless faces would cross.
bool fan_commit(Patch *patch, const Fan *fan);
