// The outlines that some nodes form, for Fill.
#pragma once

#include "base/containers/index_set.h"
#include "edit/faces/polygon.h"

// Starts zeroed.
typedef struct {
    Polygon *items;
    size_t count, capacity;
} Outlines;

// Takes ownership of the polygon's nodes, even on failure. False when out of memory.
bool outlines_add(Outlines *outlines, Polygon polygon);
void outlines_release(Outlines *outlines);

// Adds every region that the shown segments and rim sides between the nodes enclose. Where they branch, the regions
// are those of their drawing on a plane, and there are none if that has crossings. False when out of memory.
bool outlines_find_enclosed(Outlines *outlines, const Scene *scene, const IndexSet *nodes);

// Adds one outline through all the nodes. It follows a chain that they form, or else their order if that does not
// cross itself, or else takes a short way round. False when out of memory.
bool outlines_find_tour(Outlines *outlines, const Scene *scene, const IndexSet *nodes);
