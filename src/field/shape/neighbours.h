// Finding the parts of a shape that lie near a capsule, or near another part.
#pragma once

#include "field/shape/shape.h"

// Visits every live part but paint whose surface comes within `reach` of a capsule's, and a few that only nearly do:
//
//     NeighbourWalk walk;
//     neighbour_walk_start(&walk, shape, &capsule, reach);
//     for (Neighbour neighbour; neighbour_walk_next(&walk, &neighbour);)
typedef struct {
    const Shape *shape;
    Capsule capsule;
    const Slab *slab; // that the capsule only holds, or NULL
    double margin;    // by which that slab is grown
    double reach;
    uint32_t group; // these three narrow the walk; set them after its start. The group may be one that paints.
    bool cuts_only;
    uint32_t most_visits; // it ends early once tree_walk.visits passes this
    TreeWalk tree_walk;
} NeighbourWalk;

typedef struct {
    uint32_t part;
    double gap; // no more than the true gap between the surfaces; negative when they may overlap
} Neighbour;

void neighbour_walk_start(NeighbourWalk *walk, const Shape *shape, const Capsule *capsule, double reach);
// From one of the shape's parts, grown by a margin.
void neighbour_walk_start_part(NeighbourWalk *walk, const Shape *shape, const Part *part, double margin, double reach);
// Visits the parts that may blend with a part, and itself: those of its group within twice the blend distance.
void neighbour_walk_start_blend(NeighbourWalk *walk, const Shape *shape, const Part *part, double blend);
bool neighbour_walk_next(NeighbourWalk *walk, Neighbour *neighbour);
