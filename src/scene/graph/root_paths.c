#include "scene/graph/root_paths.h"

#include "base/allocate.h"
#include "scene/graph/roots.h"
#include "scene/graph/shortest_paths.h"
#include "scene/swc_types.h"

static bool start(RootPaths *paths, const Scene *scene)
{
    root_paths_release(paths);
    paths->distances = allocate_zeroed(scene->node_slots, sizeof *paths->distances);
    paths->orders = allocate_zeroed(scene->node_slots, sizeof *paths->orders);
    paths->roots = allocate_zeroed(scene->node_slots, sizeof *paths->roots);
    if (!paths->distances || !paths->orders || !paths->roots)
        return false;
    for (; paths->node_slots < scene->node_slots; paths->node_slots++) {
        paths->distances[paths->node_slots] = INFINITY;
        paths->roots[paths->node_slots] = NO_INDEX;
    }
    return true;
}

static void queue_corners(const RootPaths *paths, PathSearch *search, PathStep step, Heap *crossings)
{
    const Scene *scene = search->scene;
    for (uint32_t f = scene->nodes[step.node].first_face; f != NO_INDEX; f = scene_next_face(scene, f, step.node))
        for (const uint32_t *corner = scene->faces[f].nodes; corner < scene->faces[f].nodes + 3; corner++)
            if (paths->roots[*corner] == NO_INDEX &&
                !heap_push(crossings, (PathStep){step.distance, *corner, step.node}))
                search->failed = true;
}

// Measures all that segments join to the entry's node, and queues the faces that lead further.
static void follow_segments(RootPaths *paths, PathSearch *search, uint32_t root, PathStep entry, Heap *crossings)
{
    const Node *nodes = search->scene->nodes;
    path_search_restart(search);
    path_search_add_source(search, entry.node, entry.distance);
    for (PathStep step; path_search_next(search, &step);) {
        uint32_t via = step.node == entry.node ? entry.via : step.via;
        paths->distances[step.node] = step.distance;
        paths->roots[step.node] = root;
        paths->orders[step.node] = 1;
        if (step.node != root && via != root) {
            bool branches = nodes[via].degree > 2 && !swc_is_soma(&nodes[via].data);
            paths->orders[step.node] = paths->orders[via] + branches;
        }
        queue_corners(paths, search, step, crossings);
        path_search_expand(search, step, NULL);
    }
}

static void measure_piece(RootPaths *paths, PathSearch *search, uint32_t root)
{
    Heap crossings = {0};
    follow_segments(paths, search, root, (PathStep){0, root, NO_INDEX}, &crossings);
    while (crossings.count > 0 && !search->failed) {
        PathStep entry = heap_pop(&crossings);
        if (paths->roots[entry.node] == NO_INDEX)
            follow_segments(paths, search, root, entry, &crossings);
    }
    free(crossings.items);
}

bool root_paths_find(RootPaths *paths, const Scene *scene)
{
    Components components;
    uint32_t *roots = components_find(&components, scene, NULL) ? roots_find(scene, &components) : NULL;
    uint32_t piece_count = components.piece_count;
    components_release(&components);
    PathSearch search = {.scene = scene};
    bool ok = start(paths, scene) && roots;
    for (uint32_t piece = 0; ok && piece < piece_count; piece++) {
        measure_piece(paths, &search, roots[piece]);
        ok = !search.failed;
    }
    path_search_release(&search);
    free(roots);
    return ok;
}

void root_paths_release(RootPaths *paths)
{
    free(paths->distances);
    free(paths->orders);
    free(paths->roots);
    *paths = (RootPaths){0};
}
