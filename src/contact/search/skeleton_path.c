// A bidirectional search. The forward half is kept from one query to the next, so it does nearly all the work. The
// backward half advances only to save it from expanding a node of high degree: the two then meet at that node.
#include "contact/search/skeleton_path.h"

enum { BUSY_DEGREE = 32 };

static uint32_t ways_from(const Scene *scene, uint32_t node)
{
    return scene->nodes[node].degree + scene->nodes[node].face_degree;
}

static bool node_is_within(const Scene *scene, PathSearch *forward, PathSearch *backward, SkeletonPoint to,
                           double limit)
{
    const uint32_t *ends = scene->segments[to.segment].nodes;
    for (int end = 0; end < 2; end++)
        if (path_search_distance(forward, ends[end]) + to.to_ends[end] <= limit)
            return true;
    const Heap *ahead = &forward->queue, *behind = &backward->queue;
    if (ahead->count == 0 || ahead->items[0].distance + min_of(to.to_ends[0], to.to_ends[1]) > limit)
        return false;
    path_search_restart(backward);
    for (int end = 0; end < 2; end++)
        path_search_add_source(backward, ends[end], to.to_ends[end]);
    while (ahead->count > 0 && behind->count > 0 && ahead->items[0].distance + behind->items[0].distance <= limit) {
        uint32_t degree = ways_from(scene, ahead->items[0].node);
        bool goes_back = degree > BUSY_DEGREE && degree > ways_from(scene, behind->items[0].node);
        PathSearch *search = goes_back ? backward : forward;
        PathStep step;
        if (!path_search_next(search, &step))
            return false;
        if (path_search_expand(search, step, goes_back ? forward : backward) <= limit)
            return true;
    }
    return false;
}

bool path_is_within(PathFinder *finder, SkeletonPoint from, SkeletonPoint to, double limit)
{
    const Scene *scene = finder->scene;
    PathSearch *backward = &finder->backward;
    bool found = false;
    for (int end = 0; end < 2 && !found; end++) {
        if (from.to_ends[end] > limit)
            continue;
        uint32_t node = scene->segments[from.segment].nodes[end];
        PathSearch *forward = &finder->forward[end];
        if (!forward->scene || finder->sources[end] != node) {
            forward->scene = backward->scene = scene;
            forward->through_solid = backward->through_solid = true;
            finder->sources[end] = node;
            path_search_restart(forward);
            path_search_add_source(forward, node, 0);
        }
        found = node_is_within(scene, forward, backward, to, limit - from.to_ends[end]);
    }
    return found;
}

uint64_t path_finder_work(const PathFinder *finder)
{
    return finder->forward[0].segments_followed + finder->forward[1].segments_followed +
           finder->backward.segments_followed;
}

bool path_finder_failed(const PathFinder *finder)
{
    return finder->forward[0].failed || finder->forward[1].failed || finder->backward.failed;
}

void path_finder_release(PathFinder *finder)
{
    path_search_release(&finder->forward[0]);
    path_search_release(&finder->forward[1]);
    path_search_release(&finder->backward);
    *finder = (PathFinder){.scene = finder->scene};
}
