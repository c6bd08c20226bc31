#include "io/swc/forest.h"

#include "base/allocate.h"
#include "scene/graph/roots.h"

// A tree has more nodes than segments, so at least one of its nodes is no segment's child. Choosing among those keeps
// the directions of a tree that already hangs from one node. Only a root that was set overrides them.
static uint32_t *choose_roots(const Scene *scene, const Components *components)
{
    bool *eligible = allocate_resized(NULL, scene->node_slots, sizeof *eligible);
    if (!eligible)
        return NULL;
    for (uint32_t node = 0; node < scene->node_slots; node++)
        eligible[node] = true;
    for (uint32_t s = 0; s < scene->segment_slots; s++) {
        uint32_t child = scene->segments[s].nodes[1];
        if (scene->segments[s].alive && !components->closes_cycle[s])
            eligible[child] = scene->nodes[child].data.style.is_root;
    }
    uint32_t *roots = roots_find(scene, components, eligible);
    free(eligible);
    return roots;
}

// Returns the end of what it added to the order. A node lists its newest segment first, so the oldest is walked first.
static uint32_t *walk_tree(Forest *forest, const Scene *scene, uint32_t root, uint32_t *stack, uint32_t *order)
{
    size_t depth = 0;
    stack[depth++] = root;
    while (depth > 0) {
        uint32_t node = *order++ = stack[--depth];
        for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
            uint32_t child = scene_other_end(scene, s, node);
            if (forest->closes_cycle[s] || child == forest->parents[node])
                continue;
            forest->parents[child] = node;
            forest->reversed_count += scene->segments[s].nodes[0] == child;
            stack[depth++] = child;
        }
    }
    return order;
}

bool forest_build(Forest *forest, const Scene *scene)
{
    Components components;
    uint32_t *roots = components_find(&components, scene, NULL) ? choose_roots(scene, &components) : NULL;
    *forest = (Forest){.order = allocate_zeroed(scene->node_count, sizeof(uint32_t)),
                       .parents = allocate_zeroed(scene->node_slots, sizeof(uint32_t)),
                       .closes_cycle = components.closes_cycle,
                       .cycle_count = components.cycle_count};
    components.closes_cycle = NULL; // The forest owns it.
    uint32_t *stack = allocate_zeroed(scene->node_slots, sizeof *stack), *order = forest->order;
    bool ok = roots && forest->order && forest->parents && stack;
    for (uint32_t node = 0; ok && node < scene->node_slots; node++)
        forest->parents[node] = NO_INDEX;
    for (uint32_t node = 0; ok && node < scene->node_slots; node++)
        if (scene->nodes[node].alive && roots[components.piece_of[node]] == node)
            order = walk_tree(forest, scene, node, stack, order);
    free(stack);
    free(roots);
    components_release(&components);
    return ok;
}

void forest_release(Forest *forest)
{
    free(forest->order);
    free(forest->parents);
    free(forest->closes_cycle);
    *forest = (Forest){0};
}
