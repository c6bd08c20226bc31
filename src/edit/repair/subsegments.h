// Adds the segments that welds and splits leave, so that together they keep their surface.
//
// Two nodes have at most one segment between them, and a segment has two different nodes. So duplicates become their
// upper envelope, and a sphere that no segment is left to draw becomes a lone node.
#pragma once

#include "edit/history/history.h"
#include "edit/repair/scope.h"

typedef struct {
    uint32_t nodes[2], keys;
    uint16_t group;
    bool has_own_radii; // it keeps its radii as its own even where its nodes have the same
    double radii[2];
    // If its ends were welded together: how much smaller a sphere may stand for it, within the weld distance.
    double slack;
} Subsegment;

// Starts zeroed. Release `items` with free().
typedef struct {
    Subsegment *items;
    size_t count, capacity;
} SubsegmentList;

// Fails the step when out of memory.
void subsegments_append(History *history, SubsegmentList *list, Subsegment subsegment);

// One that is the same as a segment of the scene.
Subsegment subsegment_of(const Scene *scene, uint32_t segment);

typedef struct {
    size_t dropped; // duplicates, and those of no length
    // The step failed, since a duplicate is covered only by a segment that a cut may carve.
    bool stopped_by_cut;
} SubsegmentOutcome;

// Works within the open step, and reorders the list. An envelope gets no node within `reach` of its ends.
SubsegmentOutcome subsegments_add(History *history, const RepairScope *scope, SubsegmentList *list, double reach);
