// Shortest paths along the segments, by Dijkstra's algorithm. A search costs only what it visits, and can be paused:
//
//     PathSearch search = {.scene = scene};
//     path_search_add_source(&search, node, 0);
//     for (PathStep step; path_search_next(&search, &step) && step.distance < reach;)
//         path_search_expand(&search, step, NULL);
//     path_search_release(&search);
#pragma once

#include "base/containers/heap.h"
#include "base/containers/u32_list.h"
#include "scene/scene.h"

// A node with its final distance. `via` is the node before it on its path, or NO_INDEX at a source.
typedef HeapItem PathStep;

// Starts zeroed but for the first two fields. The scene's nodes and segments must not change while it is in use.
typedef struct {
    const Scene *scene;
    bool through_solid;         // takes only solid segments, and the sides of solid faces too
    bool failed;                // out of memory, so the answers mean nothing
    uint64_t segments_followed; // a measure of the work so far
    Heap queue;                 // unless it is empty, items[0] is the next step

    // The best distance so far to each node that was reached, in a hash table.
    struct PathLabel *labels;
    size_t label_count, label_limit, table_size, slot_mask;
    uint64_t hash_factor;
    uint32_t generation; // how often it was restarted
} PathSearch;

void path_search_add_source(PathSearch *search, uint32_t node, double distance);

// Takes the nearest node that is left. False when there is none, or the search has failed.
bool path_search_next(PathSearch *search, PathStep *step);

// Follows the segments at a step's node. No path passes through a node that is not expanded.
// To search from both ends, pass the other search as `opposite`: the result is then the shortest path through these
// segments that joins the two. It is infinite if there is none, or if `opposite` is NULL.
double path_search_expand(PathSearch *search, PathStep step, const PathSearch *opposite);

// The least distance found so far. Infinite for a node that has not been reached.
double path_search_distance(const PathSearch *search, uint32_t node);

// Forgets all sources and distances, in constant time, and keeps the memory.
void path_search_restart(PathSearch *search);
void path_search_release(PathSearch *search);

// The length of the shortest path between two nodes: infinite when there is none, and NaN when out of memory. Unless
// `nodes` is NULL, the path's nodes are appended to it, in order from `from` to `to`.
double shortest_path_between(const Scene *scene, uint32_t from, uint32_t to, U32List *nodes);
