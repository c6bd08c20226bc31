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

static void measure_piece(RootPaths *paths, PathSearch *search, uint32_t root)
{
    const Node *nodes = search->scene->nodes;
    path_search_restart(search);
    path_search_add_source(search, root, 0);
    for (PathStep step; path_search_next(search, &step);) {
        paths->distances[step.node] = step.distance;
        paths->roots[step.node] = root;
        paths->orders[step.node] = 1;
        if (step.node != root && step.via != root) {
            bool branches = nodes[step.via].degree > 2 && !swc_is_soma(&nodes[step.via].data);
            paths->orders[step.node] = paths->orders[step.via] + branches;
        }
        path_search_expand(search, step, NULL);
    }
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
