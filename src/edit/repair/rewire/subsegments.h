// Adds the segments that welds and splits leave, so that together they keep their surface.
//
// Two nodes have at most one segment between them, and a segment has two different nodes. So duplicates become their
// upper envelope, and a sphere that no segment is left to draw becomes a lone node.
#pragma once

#include "edit/repair/rewire/repair_state.h"

typedef struct {
    uint32_t nodes[2], keys;
    uint16_t group;
    bool has_own_radii; // it keeps its radii as its own even where its nodes have the same
    double radii[2];
    // If its ends were welded together: how much smaller a sphere may stand for it, within the weld distance.
    float slack;
    uint32_t origin; // see drift.h
} Subsegment;

// Starts zeroed. Release `items` with free().
typedef struct {
    Subsegment *items;
    size_t count, capacity;
} SubsegmentList;

// Fails the step when out of memory.
void subsegments_append(History *history, SubsegmentList *list, Subsegment subsegment);

// One that is the same as a segment of the scene.
Subsegment subsegment_of(const Repair *repair, uint32_t segment);

// Works within the open step, and reorders the list. An envelope gets no node within `reach` of its ends.
void subsegments_add(Repair *repair, SubsegmentList *list, double reach);
