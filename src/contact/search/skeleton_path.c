// Dijkstra's algorithm from both ends. The forward half is kept from one question to the next, so it does nearly all
// the work. The backward half moves only to spare it a node with a great many segments: the two then meet at that node.
#include "contact/search/skeleton_path.h"

#include "base/allocate.h"
#include "contact/search/segment_tree.h"
#include "geom/gap.h"

enum { FIRST_TABLE_SIZE = 64, BUSY_DEGREE = 32 };

static PathLabel *slot_of(const PathFront *front, uint32_t node)
{
    size_t mask = front->table_size - 1, slot = (size_t)((node * UINT64_C(0x9e3779b97f4a7c15)) >> 32) & mask;
    while (front->table[slot].round == front->round && front->table[slot].node != node)
        slot = (slot + 1) & mask;
    return &front->table[slot];
}

static double distance_to(const PathFront *front, uint32_t node)
{
    const PathLabel *label = front->table_count > 0 ? slot_of(front, node) : NULL;
    return label && label->round == front->round ? label->distance : INFINITY;
}

static bool make_room(PathFront *front)
{
    if (2 * front->table_count >= front->table_size) {
        PathFront grown = *front;
        grown.table_size = front->table_size ? 2 * front->table_size : FIRST_TABLE_SIZE;
        grown.table = allocate_zeroed(grown.table_size, sizeof *grown.table);
        if (!grown.table)
            return false;
        for (size_t i = 0; i < front->table_size; i++)
            if (front->table[i].round == front->round)
                *slot_of(&grown, front->table[i].node) = front->table[i];
        free(front->table);
        *front = grown;
    }
    return true;
}

static void restart(PathFront *front)
{
    if (front->round == UINT32_MAX) {
        free(front->table);
        *front = (PathFront){.heap = front->heap};
    }
    front->round++;
    front->table_count = front->heap.count = 0;
}

static void reach(PathFinder *finder, PathFront *front, uint32_t node, double distance)
{
    if (!make_room(front)) {
        finder->failed = true;
        return;
    }
    PathLabel label = {distance, node, front->round}, *slot = slot_of(front, node);
    if (slot->round == front->round && slot->distance <= distance)
        return;
    front->table_count += slot->round != front->round;
    *slot = label;
    finder->failed = !heap_push(&front->heap, (HeapItem){.distance = distance, .node = node}) || finder->failed;
}

// Follows the segments at a front's nearest node. Returns the shortest whole path that this reveals.
static double advance(PathFinder *finder, PathFront *front, const PathFront *other)
{
    const Scene *scene = finder->scene;
    HeapItem from = heap_pop(&front->heap);
    double shortest = INFINITY;
    if (from.distance > distance_to(front, from.node))
        return shortest;
    const Node *node = &scene->nodes[from.node];
    for (uint32_t s = node->first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, from.node)) {
        if (!group_has_contacts(scene, scene->segments[s].style.group))
            continue;
        uint32_t next = scene_other_end(scene, s, from.node);
        Vec3 step = vec3_sub(scene->nodes[next].data.position, node->data.position);
        double distance = from.distance + vec3_length_unflushed(step);
        reach(finder, front, next, distance);
        shortest = min_of(shortest, distance + distance_to(other, next));
        finder->steps++;
    }
    return shortest;
}

static bool node_is_within(PathFinder *finder, PathFront *forward, SkeletonPoint to, double limit)
{
    const Node *nodes = finder->scene->nodes;
    const uint32_t *ends = finder->scene->segments[to.segment].nodes;
    PathFront *backward = &finder->backward;
    restart(backward);
    for (int end = 0; end < 2; end++) {
        if (distance_to(forward, ends[end]) + to.to_ends[end] <= limit)
            return true;
        reach(finder, backward, ends[end], to.to_ends[end]);
    }
    while (!finder->failed && forward->heap.count > 0 && backward->heap.count > 0 &&
           forward->heap.items[0].distance + backward->heap.items[0].distance <= limit) {
        uint32_t degree = nodes[forward->heap.items[0].node].degree;
        bool spare = degree > BUSY_DEGREE && degree > nodes[backward->heap.items[0].node].degree;
        if ((spare ? advance(finder, backward, forward) : advance(finder, forward, backward)) <= limit)
            return true;
    }
    return false;
}

bool path_is_within(PathFinder *finder, SkeletonPoint from, SkeletonPoint to, double limit)
{
    for (int end = 0; end < 2; end++) {
        if (from.to_ends[end] > limit)
            continue;
        uint32_t node = finder->scene->segments[from.segment].nodes[end];
        PathFront *forward = &finder->forward[end];
        if (forward->round == 0 || forward->source != node) {
            restart(forward);
            forward->source = node;
            reach(finder, forward, node, 0);
        }
        if (node_is_within(finder, forward, to, limit - from.to_ends[end]))
            return true;
    }
    return false;
}

static void release_front(PathFront *front)
{
    free(front->table);
    free(front->heap.items);
    *front = (PathFront){0};
}

void path_finder_release(PathFinder *finder)
{
    release_front(&finder->forward[0]);
    release_front(&finder->forward[1]);
    release_front(&finder->backward);
}
