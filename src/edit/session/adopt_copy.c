#include "edit/session/adopt_copy.h"

#include "base/containers/disjoint_sets.h"

#include <stdlib.h>

static void apply_to_shared_slots(History *history, const Scene *copy, SlotCounts shared)
{
    Scene *scene = history->scene;
    for (uint32_t s = 0; s < shared.segments; s++) {
        if (!copy->segments[s].alive)
            history_remove_segment(history, s);
        else if (copy->segments[s].nodes[0] != scene->segments[s].nodes[0])
            history_reverse_segment(history, s);
    }
    for (uint32_t f = 0; f < shared.faces; f++)
        if (!copy->faces[f].alive)
            history_remove_face(history, f);
    for (uint32_t node = 0; node < shared.nodes; node++) {
        if (!copy->nodes[node].alive)
            history_remove_node(history, node);
        else if (!node_style_equal(&copy->nodes[node].data.style, &scene->nodes[node].data.style) &&
                 history_keep_style(history, node))
            scene_set_node(scene, node, copy->nodes[node].data);
    }
}

void adopt_copy(History *history, const Scene *copy, SlotCounts shared)
{
    uint32_t *own = disjoint_sets_create(copy->node_slots); // the scene's node for each of the copy's
    if (!own) {
        history_out_of_memory(history);
        return;
    }
    apply_to_shared_slots(history, copy, shared);
    for (uint32_t node = shared.nodes; node < copy->node_slots; node++)
        if (copy->nodes[node].alive)
            own[node] = history_add_node(history, copy->nodes[node].data);
    for (const Segment *s = copy->segments + shared.segments; s < copy->segments + copy->segment_slots; s++)
        if (s->alive)
            history_add_segment(history, own[s->nodes[0]], own[s->nodes[1]], s->keys, s->style);
    for (uint32_t f = shared.faces; f < copy->face_slots; f++) {
        const Face *face = &copy->faces[f];
        if (face->alive)
            history_add_face(history, (uint32_t[]){own[face->nodes[0]], own[face->nodes[1]], own[face->nodes[2]]},
                             face->keys, face->style);
    }
    free(own);
}
