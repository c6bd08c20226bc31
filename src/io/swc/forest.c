#include "io/swc/forest.h"

#include "base/allocate.h"
#include "scene/graph/roots.h"

static bool is_a_child(const Scene *scene, const Components *components, uint32_t node)
{
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        if (!components->closes_cycle[s] && scene->segments[s].nodes[1] == node)
            return true;
    return false;
}

// Each piece hangs from its root. But a tree that hangs from one node already keeps its directions, as they may come
// from a column of parents, unless another node was set as the root.
static uint32_t *choose_roots(const Scene *scene, const Components *components)
{
    struct {
        uint32_t count, node;
    } *orphans = allocate_zeroed(components->piece_count, sizeof *orphans);
    uint32_t *roots = orphans ? roots_find(scene, components) : NULL;
    for (uint32_t node = 0; roots && node < scene->node_slots; node++) {
        if (scene->nodes[node].alive && !is_a_child(scene, components, node)) {
            orphans[components->piece_of[node]].count++;
            orphans[components->piece_of[node]].node = node;
        }
    }
    for (uint32_t piece = 0; roots && piece < components->piece_count; piece++)
        if (orphans[piece].count == 1 && !scene->nodes[roots[piece]].data.style.is_root)
            roots[piece] = orphans[piece].node;
    free(orphans);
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
