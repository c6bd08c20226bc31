// Whether a short path along the skeleton joins two points. That is what tells a joint from a contact.
#pragma once

#include "base/containers/heap.h"
#include "scene/scene.h"

typedef struct {
    uint32_t segment;
    double to_ends[2]; // along the segment, to each of its nodes
} SkeletonPoint;

typedef struct {
    double distance;
    uint32_t node;
    uint32_t round; // in the table, an entry from an earlier round is empty
} PathLabel;

// A search outward that can be paused.
typedef struct {
    PathLabel *table;
    size_t table_size, table_count;
    Heap heap;
    uint32_t round;
    uint32_t source;
} PathFront;

// Starts zeroed but for the scene, which must not change while it is in use. For one thread.
typedef struct {
    const Scene *scene;
    PathFront forward[2], backward;
    uint64_t steps; // segments followed so far
    bool failed;    // out of memory, so the answers mean nothing
} PathFinder;

// The points lie on different segments. A run of questions that start on one segment share most of their work.
bool path_is_within(PathFinder *finder, SkeletonPoint from, SkeletonPoint to, double limit);
void path_finder_release(PathFinder *finder);
