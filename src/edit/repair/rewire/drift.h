// Keeps the welds and bends of a repair from adding up to more than the weld distance.
//
// Each weld or bend is within that distance of the scene as it then is, but in a crowded place one follows another. So
// every node has anchors: the original nodes that went into it, and the original axes that were split at it. If each
// node is within the distance of its anchors, so is every segment of its original. A node moves to stay so, and a weld
// or a split that would leave it nowhere to go is refused.
#pragma once

#include "base/containers/u32_list.h"
#include "edit/history/history.h"
#include "edit/repair/rewire/scope.h"

typedef struct {
    uint32_t ends[2]; // original nodes: those of an axis, or one twice
    uint32_t next;    // of the same node, or NO_INDEX
} DriftAnchor;

// Zeroed, it follows nothing and allows everything.
typedef struct {
    History *history;
    const RepairScope *scope;
    double limit;
    size_t moves, refusals;             // so far
    Vec3 *positions;                    // by original node
    uint32_t node_count, segment_count; // the original slots
    U32List origins;       // by later segment: the original that it is part of, or from `segment_count` on, a pair
    U32List pairs;         // two origins each, of duplicates that became one
    U32List first_anchors; // by node
    DriftAnchor *anchors;
    size_t anchor_count, anchor_capacity;
} Drift;

// All of these fail the open step when out of memory.
void drift_start(Drift *drift, History *history, const RepairScope *scope, double limit);
void drift_note_segment(Drift *drift, uint32_t origin); // for each new one, in order

uint32_t drift_origin(const Drift *drift, uint32_t segment);
uint32_t drift_pair_origins(Drift *drift, uint32_t a, uint32_t b);

// Ask before each weld and each split. Either may move the node that stays, which may make new contacts.
bool drift_allows_weld(Drift *drift, uint32_t goes, uint32_t stays);
bool drift_allows_split(Drift *drift, uint32_t origin, uint32_t node);

void drift_release(Drift *drift);
