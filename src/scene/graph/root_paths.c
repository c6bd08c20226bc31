// Dijkstra's algorithm, with a binary heap in which a node is entered again whenever its distance falls.
#include "scene/graph/root_paths.h"

#include "base/allocate.h"
#include "base/containers/disjoint_sets.h"
#include "base/containers/heap.h"
#include "scene/graph/root_rank.h"
#include "scene/swc_types.h"

static bool start(RootPaths *paths, const Scene *scene)
{
    root_paths_release(paths);
    *paths = (RootPaths){allocate_zeroed(scene->node_slots, sizeof(double)),
                         allocate_zeroed(scene->node_slots, sizeof(uint32_t)),
                         allocate_zeroed(scene->node_slots, sizeof(uint32_t)), 0};
    if (!paths->distances || !paths->orders || !paths->roots)
        return false;
    for (; paths->node_slots < scene->node_slots; paths->node_slots++) {
        paths->distances[paths->node_slots] = INFINITY;
        paths->roots[paths->node_slots] = NO_INDEX;
    }
    return true;
}

// It stops early on reaching `goal`, which may be NO_INDEX.
static bool spread(RootPaths *paths, const Scene *scene, Heap *heap, uint32_t root, uint32_t goal)
{
    paths->distances[root] = 0;
    paths->orders[root] = 1;
    paths->roots[root] = root;
    bool ok = heap_push(heap, (HeapItem){.node = root});
    while (ok && heap->count > 0 && heap->items[0].node != goal) {
        HeapItem here = heap_pop(heap);
        const Node *node = &scene->nodes[here.node];
        if (here.distance > paths->distances[here.node])
            continue;
        bool branches = here.node != root && node->degree > 2 && !swc_is_soma(&node->data);
        for (uint32_t s = node->first_segment; ok && s != NO_INDEX; s = scene_next_segment(scene, s, here.node)) {
            uint32_t next = scene_other_end(scene, s, here.node);
            double distance = here.distance + vec3_distance(node->data.position, scene->nodes[next].data.position);
            if (distance >= paths->distances[next])
                continue;
            paths->distances[next] = distance;
            paths->orders[next] = paths->orders[here.node] + branches;
            paths->roots[next] = root;
            ok = heap_push(heap, (HeapItem){.distance = distance, .node = next});
        }
    }
    return ok;
}

bool root_paths_find(RootPaths *paths, const Scene *scene)
{
    uint32_t *piece_of = disjoint_sets_create(scene->node_slots);
    uint32_t *root_of = allocate_zeroed(scene->node_slots, sizeof *root_of), count = 0;
    bool ok = start(paths, scene) && piece_of && root_of;
    for (uint32_t s = 0; ok && s < scene->segment_slots; s++)
        if (scene->segments[s].alive)
            disjoint_sets_join(piece_of, scene->segments[s].nodes[0], scene->segments[s].nodes[1]);
    if (ok)
        disjoint_sets_number(piece_of, scene->node_slots);
    for (uint32_t node = 0; ok && node < scene->node_slots; node++) {
        if (piece_of[node] == count)
            root_of[count++] = node;
        else if (root_rank_is_above(root_rank_of(scene, node), root_rank_of(scene, root_of[piece_of[node]])))
            root_of[piece_of[node]] = node;
    }
    Heap heap = {0};
    for (uint32_t piece = 0; ok && piece < count; piece++)
        ok = !scene->nodes[root_of[piece]].alive || spread(paths, scene, &heap, root_of[piece], NO_INDEX);
    free(heap.items);
    free(piece_of);
    free(root_of);
    return ok;
}

double root_paths_between(const Scene *scene, uint32_t from, uint32_t to)
{
    RootPaths paths = {0};
    Heap heap = {0};
    double length = start(&paths, scene) && spread(&paths, scene, &heap, from, to) ? paths.distances[to] : NAN;
    free(heap.items);
    root_paths_release(&paths);
    return length;
}

void root_paths_release(RootPaths *paths)
{
    free(paths->distances);
    free(paths->orders);
    free(paths->roots);
    *paths = (RootPaths){0};
}
