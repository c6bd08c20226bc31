// Keeps the welds and bends of a repair from adding up to more than the weld distance.
//
// Each weld or bend is within that distance of the scene as it then is, but in a crowded place one follows another. So
// every node has anchors: the original nodes that went into it, and the original axes that were split at it. If each
// node is within the distance of its anchors, so is every segment of its original.
#pragma once

#include "base/containers/u32_list.h"
#include "edit/history/history.h"
#include "edit/repair/rewire/scope.h"

typedef struct {
    uint32_t node;
    uint32_t ends[2]; // original nodes: those of an axis, or one twice
} DriftAnchor;

// Zeroed, it follows nothing, and its functions do nothing.
typedef struct {
    Vec3 *positions;        // by original node
    uint32_t segment_count; // the original segments' slots
    U32List origins;        // by later segment: the original that it is part of, or from `segment_count` on, a pair
    U32List pairs;          // two origins each, of duplicates that became one
    DriftAnchor *anchors;
    size_t anchor_count, anchor_capacity;
} Drift;

// These fail the open step when out of memory.
void drift_start(Drift *drift, History *history);
void drift_note_segment(Drift *drift, History *history, uint32_t origin); // for each new one, in order
void drift_note_split(Drift *drift, History *history, uint32_t segment, uint32_t node);
void drift_note_welds(Drift *drift, const uint32_t *into); // by node: the one that it is welded to, or itself

uint32_t drift_origin(const Drift *drift, uint32_t segment);
uint32_t drift_pair_origins(Drift *drift, History *history, uint32_t a, uint32_t b);

// Moves each node that is further than `limit` from an anchor back toward its anchors. True if any has moved, which may
// make new contacts.
bool drift_pull_back(Drift *drift, History *history, const RepairScope *scope, double limit);

// The greatest distance of a node from one of its anchors.
double drift_greatest(const Drift *drift, const Scene *scene);
void drift_release(Drift *drift);
