#include "edit/repair/prune.h"

#include "base/containers/heap.h"
#include "geom/gap.h"
#include "scene/graph/roots.h"
#include "scene/solids.h"
#include "scene/swc_types.h"

#include <stdlib.h>

// A twig, as far as it has been followed.
typedef struct {
    double length;
    uint32_t tip, base;
    uint32_t last; // the segment that reaches the base
} Twig;

// A heap item has no field for the base, so `via` holds the last segment and which of its ends that is.
static bool push_twig(Heap *heap, const Scene *scene, Twig twig)
{
    uint32_t end = scene->segments[twig.last].nodes[1] == twig.base;
    return heap_push(heap, (HeapItem){twig.length, twig.tip, 2 * twig.last + end});
}

static Twig pop_twig(Heap *heap, const Scene *scene)
{
    HeapItem item = heap_pop(heap);
    return (Twig){item.distance, item.node, scene->segments[item.via / 2].nodes[item.via % 2], item.via / 2};
}

// Whether a node of one or two segments must stay: a soma, the root of a tracing, a root that was set, or a corner.
static bool is_anchor(const Scene *scene, uint32_t node)
{
    return swc_is_soma(&scene->nodes[node].data) || scene->nodes[node].face_degree > 0 ||
           root_rank_of(scene, node).kind != ROOT_BY_RADIUS;
}

// Cut and hidden segments make no fork.
static bool is_fork(const Scene *scene, uint32_t node)
{
    uint32_t solid = 0;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX && solid < 3;
         s = scene_next_segment(scene, s, node))
        solid += segment_is_solid(scene, s);
    return solid == 3;
}

// Follows a twig on to its base. False if it proves too long, or to be no twig.
static bool follow_twig(const Scene *scene, Twig *twig, double limit)
{
    for (;;) {
        const Node *base = &scene->nodes[twig->base];
        if (base->degree > 2)
            return is_fork(scene, twig->base) || is_anchor(scene, twig->base);
        if (is_anchor(scene, twig->base))
            return twig->last != NO_INDEX && (base->degree > 1 || swc_is_soma(&base->data));
        uint32_t next = base->first_segment;
        if (next == twig->last)
            next = scene_next_segment(scene, next, twig->base);
        if (next == NO_INDEX)
            return false;
        twig->last = next;
        twig->base = scene_other_end(scene, next, twig->base);
        twig->length += vec3_length_unflushed(vec3_sub(scene->nodes[twig->base].data.position, base->data.position));
        if (twig->length >= limit || !segment_is_solid(scene, next))
            return false;
    }
}

static void remove_twig(History *history, Twig twig)
{
    const Scene *scene = history->scene;
    for (uint32_t node = twig.tip; node != twig.base && !history->failed;) {
        uint32_t next = scene_other_end(scene, scene->nodes[node].first_segment, node);
        history_remove_node(history, node);
        node = next;
    }
}

size_t edit_prune(History *history, double length)
{
    const Scene *scene = history->scene;
    Heap heap = {0};
    for (uint32_t node = 0; node < scene->node_slots && !history->failed; node++) {
        Twig twig = {.tip = node, .base = node, .last = NO_INDEX};
        if (scene->nodes[node].degree == 1 && follow_twig(scene, &twig, length) && !push_twig(&heap, scene, twig))
            history_out_of_memory(history);
    }
    size_t pruned = 0;
    while (heap.count > 0 && !history->failed) {
        Twig twig = pop_twig(&heap, scene);
        uint32_t old_base = twig.base;
        if (!follow_twig(scene, &twig, length))
            continue;
        if (twig.base != old_base) {
            push_twig(&heap, scene, twig); // This cannot fail straight after a pop.
        } else {
            remove_twig(history, twig);
            pruned++;
        }
    }
    free(heap.items);
    return pruned;
}
