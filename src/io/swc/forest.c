#include "io/swc/forest.h"

#include "base/allocate.h"
#include "base/containers/disjoint_sets.h"

static bool find_cycles(Forest *forest, const Scene *scene)
{
    uint32_t *sets = disjoint_sets_create(scene->node_slots);
    if (!sets)
        return false;
    for (uint32_t s = 0; s < scene->segment_slots; s++) {
        const Segment *segment = &scene->segments[s];
        forest->closes_cycle[s] = segment->alive && !disjoint_sets_join(sets, segment->nodes[0], segment->nodes[1]);
        forest->cycle_count += forest->closes_cycle[s];
    }
    free(sets);
    return true;
}

static bool is_a_child(const Forest *forest, const Scene *scene, uint32_t node)
{
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        if (!forest->closes_cycle[s] && scene->segments[s].nodes[1] == node)
            return true;
    return false;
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
    *forest = (Forest){.order = allocate_zeroed(scene->node_count, sizeof(uint32_t)),
                       .parents = allocate_zeroed(scene->node_slots, sizeof(uint32_t)),
                       .closes_cycle = allocate_zeroed(scene->segment_slots, sizeof(bool))};
    uint32_t *stack = allocate_zeroed(scene->node_slots, sizeof *stack);
    bool ok = forest->order && forest->parents && forest->closes_cycle && stack && find_cycles(forest, scene);
    if (ok) {
        for (uint32_t node = 0; node < scene->node_slots; node++)
            forest->parents[node] = NO_INDEX;
        // A tree has more nodes than segments, so one of its nodes is no segment's child. The first such is its root.
        uint32_t *order = forest->order;
        for (uint32_t node = 0; node < scene->node_slots; node++)
            if (scene->nodes[node].alive && forest->parents[node] == NO_INDEX && !is_a_child(forest, scene, node))
                order = walk_tree(forest, scene, node, stack, order);
    }
    free(stack);
    return ok;
}

void forest_release(Forest *forest)
{
    free(forest->order);
    free(forest->parents);
    free(forest->closes_cycle);
    *forest = (Forest){0};
}
