#include "scene/graph/components.h"

#include "base/allocate.h"
#include "base/containers/disjoint_sets.h"

bool components_find(Components *components, const Scene *scene, bool (*joins)(const Scene *scene, uint32_t segment))
{
    uint32_t *sets = disjoint_sets_create(scene->node_slots);
    *components = (Components){.piece_of = sets, .closes_cycle = allocate_zeroed(scene->segment_slots, sizeof(bool))};
    if (!sets || !components->closes_cycle)
        return false;
    for (uint32_t s = 0; s < scene->segment_slots; s++) {
        const Segment *segment = &scene->segments[s];
        if (segment->alive && (!joins || joins(scene, s)) &&
            !disjoint_sets_join(sets, segment->nodes[0], segment->nodes[1])) {
            components->closes_cycle[s] = true;
            components->cycle_count++;
        }
    }
    // A node's parent in `sets` comes before it, so that entry already holds the number of their piece.
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        if (sets[node] != node)
            sets[node] = sets[sets[node]];
        else
            sets[node] = scene->nodes[node].alive ? components->piece_count++ : NO_INDEX;
    }
    return true;
}

void components_release(Components *components)
{
    free(components->piece_of);
    free(components->closes_cycle);
    *components = (Components){0};
}
