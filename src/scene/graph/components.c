#include "scene/graph/components.h"

#include "base/allocate.h"
#include "base/containers/disjoint_sets.h"
#include "scene/solids.h"

typedef bool Accepts(const Scene *scene, uint32_t index);

static bool is_live_face(const Scene *scene, uint32_t face)
{
    return scene->faces[face].alive;
}

// With NULL, every segment joins, and no face.
static bool find(Components *components, const Scene *scene, Accepts *joins, Accepts *face_joins)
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
    for (uint32_t f = 0; face_joins && f < scene->face_slots; f++)
        for (int corner = 1; corner < 3 && face_joins(scene, f); corner++)
            disjoint_sets_join(sets, scene->faces[f].nodes[0], scene->faces[f].nodes[corner]);
    // A node's parent in `sets` comes before it, so that entry already holds the number of their piece.
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        if (sets[node] != node)
            sets[node] = sets[sets[node]];
        else
            sets[node] = scene->nodes[node].alive ? components->piece_count++ : NO_INDEX;
    }
    return true;
}

bool components_find(Components *components, const Scene *scene, bool (*joins)(const Scene *scene, uint32_t segment))
{
    return find(components, scene, joins, joins ? NULL : is_live_face);
}

bool components_find_solid(Components *components, const Scene *scene)
{
    return find(components, scene, segment_is_solid, face_is_solid);
}

void components_release(Components *components)
{
    free(components->piece_of);
    free(components->closes_cycle);
    *components = (Components){0};
}
