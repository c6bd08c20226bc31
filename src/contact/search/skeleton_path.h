// Whether a short path along segments and faces' sides joins two points. That is what tells a joint from a contact.
#pragma once

#include "scene/graph/shortest_paths.h"

typedef struct {
    uint32_t segment;
    double to_ends[2]; // along the segment, to each of its nodes
} SkeletonPoint;

// Starts zeroed but for the scene, which must not change while it is in use. For one thread.
typedef struct {
    const Scene *scene;
    PathSearch forward[2], backward; // one from each end of the first point's segment, and one from the second point
    uint32_t sources[2];             // of the forward searches
} PathFinder;

// The points lie on different segments. Consecutive queries that start on one segment share most of their work.
bool path_is_within(PathFinder *finder, SkeletonPoint from, SkeletonPoint to, double limit);

// How many segments it has followed so far.
uint64_t path_finder_work(const PathFinder *finder);
// Whether it ran out of memory, so that its answers mean nothing.
bool path_finder_failed(const PathFinder *finder);
void path_finder_release(PathFinder *finder);
